#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

#include "iceberg/model/ids.h"
#include "iceberg/model/shared_list.h"
#include "platform/base/error.h"

// How schemas, specs, sort orders and view versions get their ids. Clients number them by the same rule.
namespace firn::iceberg {

// Returns the id of an item that is the same as this one, or else adds it under the next id, at least `lowest`.
template <typename T, typename IdType>
IdType AddOrReuse(SharedList<T>& list, T item, IdType lowest) {
  IdType next = lowest;
  for (const T& existing : list) {
    if (existing.SameAs(item)) return existing.id;
    if (existing.id.value == INT32_MAX) Fail(Code::kInvalid, "the ids are used up");
    next = std::max(next, IdType(existing.id.value + 1));
  }
  item.id = next;
  list.Append(std::move(item));
  return next;
}

template <typename IdType>
IdType ResolveLastAdded(IdType id, const std::optional<IdType>& last_added, std::string_view what) {
  if (id.value != kLastAdded) return id;
  if (!last_added) Fail(Code::kInvalid, "the id -1 means the last {} that this change added, but it added none", what);
  return *last_added;
}

}  // namespace firn::iceberg
