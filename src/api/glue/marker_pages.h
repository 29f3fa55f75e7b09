#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "api/json_rpc.h"
#include "catalog/paging.h"

// The lists of Glue's integration API, which have Filters, and pages by Marker and MaxRecords.
namespace firn::api::glue {

template <typename Item>
using FilterFields = std::map<std::string, std::function<std::string(const Item&)>, std::less<>>;

template <typename Item>
void ApplyFilters(const Json& request, const FilterFields<Item>& fields, std::vector<Item>& items) {
  for (const Json& filter : request.ItemsOf("Filters")) {
    const auto field = fields.find(filter.Get<std::string_view>("Name"));
    if (field == fields.end()) {
      Fail(Code::kInvalid, "this list cannot be filtered by {}", Excerpt(filter.Get<std::string_view>("Name")));
    }
    const auto values = filter.Get<std::vector<std::string>>("Values");
    std::erase_if(items, [&](const Item& item) { return std::ranges::count(values, field->second(item)) == 0; });
  }
}

// The items must be in the order of their keys.
template <typename Item, typename KeyOf>
catalog::Page<Item> PageOf(const catalog::PageRequest& request, std::vector<Item> items, const KeyOf& key_of) {
  const std::string after = request.After();
  std::erase_if(items, [&](const Item& item) { return key_of(item) <= after; });
  items.resize(std::min(items.size(), request.limit + 1));
  return catalog::MakePage(std::move(items), request, key_of);
}

template <typename Item, typename KeyOf, typename Write>
void WriteMarkedPage(const Json& request, std::string_view member, std::vector<Item> items, const KeyOf& key_of,
                     const Write& write, JsonWriter& out) {
  const std::optional<Json> most = request.Find("MaxRecords");
  const catalog::PageRequest paging{
      .token = request.GetOr<std::string>("Marker"),
      .limit = static_cast<size_t>(most ? json_rpc::BoundedInteger(*most, 1, 1000) : 100)};
  const catalog::Page<Item> page = PageOf(paging, std::move(items), key_of);
  out.BeginArray(member);
  for (const Item& item : page.items) {
    write(item, out.BeginObject());
    out.EndObject();
  }
  out.EndArray().Member("Marker", page.next_token);
}

}  // namespace firn::api::glue
