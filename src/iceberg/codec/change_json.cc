#include "iceberg/codec/change_json.h"

#include <array>

#include "iceberg/codec/json_parts.h"
#include "iceberg/codec/layout_json.h"
#include "iceberg/codec/schema_json.h"
#include "iceberg/codec/snapshot_json.h"
#include "iceberg/codec/view_json.h"
#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

// Each of these is both a member and, after "assert-", a type. In the order of AssertNumber::Of.
constexpr std::array<std::string_view, 5> kAssertedNumbers = {"last-assigned-field-id", "current-schema-id",
                                                              "last-assigned-partition-id", "default-spec-id",
                                                              "default-sort-order-id"};

Requirement ReadRequirement(const Json& json) {
  auto type = json.Get<std::string_view>("type");
  if (type == "assert-create") return AssertCreate{};
  if (type == "assert-table-uuid") return AssertUuid{json.Get<std::string>("uuid")};
  if (type == "assert-ref-snapshot-id") {
    return AssertRef{json.Get<std::string>("ref"), ReadOptionalSnapshotId(json, "snapshot-id")};
  }
  for (size_t i = 0; i < kAssertedNumbers.size(); ++i) {
    if (type != fmt::format("assert-{}", kAssertedNumbers[i])) continue;
    return AssertNumber{static_cast<AssertNumber::Of>(i), json.Get<int32_t>(kAssertedNumbers[i])};
  }
  json.Reject(fmt::format("is the unknown requirement \"{}\"", Excerpt(type)));
}

void WriteRequirement(JsonWriter& out, const Requirement& requirement) {
  out.BeginObject();
  if (const auto* uuid = std::get_if<AssertUuid>(&requirement)) {
    out.Member("type", "assert-table-uuid").Member("uuid", uuid->uuid);
  } else if (const auto* ref = std::get_if<AssertRef>(&requirement)) {
    out.Member("type", "assert-ref-snapshot-id").Member("ref", ref->name).Member("snapshot-id", ref->snapshot_id);
    if (!ref->snapshot_id) out.Key("snapshot-id").Null();
  } else if (const auto* number = std::get_if<AssertNumber>(&requirement)) {
    const std::string_view name = kAssertedNumbers.at(static_cast<size_t>(number->of));
    out.Member("type", fmt::format("assert-{}", name)).Member(name, number->expected);
  } else {
    out.Member("type", "assert-create");
  }
  out.EndObject();
}

// An update's members are listed once, in Members below, for these two to read or write.
struct Reading {
  Json json;

  template <typename T>
  void operator()(std::string_view key, T& value) const {
    value = json.Get<T>(key);
  }

  template <typename T>
  void operator()(std::string_view key, std::optional<T>& value) const {
    value = json.Optional<T>(key);
  }

  template <typename T>
  void operator()(std::string_view key, T& value, T (*read)(const Json&),
                  void (* /*write*/)(JsonWriter&, const T&)) const {
    value = read(json.At(key));
  }

  void operator()(SnapshotRef& ref) const { ref = ReadRef(json); }
};

struct Writing {
  JsonWriter& out;

  template <typename T>
  void operator()(std::string_view key, const T& value) const {
    out.Member(key, value);
  }

  template <typename T>
  void operator()(std::string_view key, const T& value, T (* /*read*/)(const Json&),
                  void (*write)(JsonWriter&, const T&)) const {
    write(out.Key(key), value);
  }

  void operator()(const SnapshotRef& ref) const {
    WriteRefMembers(out, ref);
    for (const auto& [key, text] : ref.extras) out.Key(key).Raw(text);
  }
};

template <typename T, typename Wanted>
concept Is = std::same_as<std::remove_const_t<T>, Wanted>;

void Members(Is<AssignUuid> auto& u, auto member) { member("uuid", u.uuid); }
void Members(Is<UpgradeFormatVersion> auto& u, auto member) { member("format-version", u.format_version); }
void Members(Is<SetCurrentSchema> auto& u, auto member) { member("schema-id", u.id); }
void Members(Is<RemoveSchemas> auto& u, auto member) { member("schema-ids", u.ids); }
void Members(Is<AddSpec> auto& u, auto member) { member("spec", u.spec, ReadSpec, WriteSpec); }
void Members(Is<SetDefaultSpec> auto& u, auto member) { member("spec-id", u.id); }
void Members(Is<RemoveSpecs> auto& u, auto member) { member("spec-ids", u.ids); }
void Members(Is<AddSortOrder> auto& u, auto member) { member("sort-order", u.order, ReadSortOrder, WriteSortOrder); }
void Members(Is<SetDefaultSortOrder> auto& u, auto member) { member("sort-order-id", u.id); }
void Members(Is<AddSnapshot> auto& u, auto member) { member("snapshot", u.snapshot, ReadSnapshot, WriteSnapshot); }
void Members(Is<RemoveSnapshots> auto& u, auto member) { member("snapshot-ids", u.ids); }
void Members(Is<RemoveRef> auto& u, auto member) { member("ref-name", u.name); }
void Members(Is<SetLocation> auto& u, auto member) { member("location", u.location); }
void Members(Is<SetProperties> auto& u, auto member) { member("updates", u.values); }
void Members(Is<RemoveProperties> auto& u, auto member) { member("removals", u.names); }
void Members(Is<RemoveStatistics> auto& u, auto member) { member("snapshot-id", u.snapshot_id); }
void Members(Is<RemovePartitionStatistics> auto& u, auto member) { member("snapshot-id", u.snapshot_id); }
void Members(Is<RemoveEncryptionKey> auto& u, auto member) { member("key-id", u.id); }

void Members(Is<AddSchema> auto& u, auto member) {
  member("schema", u.schema, ReadSchema, WriteSchema);
  member("last-column-id", u.last_column_id);
}

void Members(Is<SetRef> auto& u, auto member) {
  member("ref-name", u.name);
  member(u.ref);
}

void Members(Is<SetStatistics> auto& u, auto member) {
  member("statistics", u.file, ReadStatisticsFile, WriteStatisticsFile);
}

void Members(Is<SetPartitionStatistics> auto& u, auto member) {
  member("partition-statistics", u.file, ReadPartitionStatisticsFile, WriteStatisticsFile);
}

void Members(Is<AddEncryptionKey> auto& u, auto member) {
  member("encryption-key", u.key, ReadEncryptionKey, WriteEncryptionKey);
}

// View updates are only ever read.
void Members(AddViewVersion& u, const Reading& member) { u.version = ReadViewVersion(member.json.At("view-version")); }
void Members(SetCurrentViewVersion& u, const Reading& member) { member("view-version-id", u.id); }

template <typename Variant, size_t kIndex = 0>
Variant ReadUpdate(const Json& json, std::string_view action) {
  if constexpr (kIndex == std::variant_size_v<Variant>) {
    json.Reject(fmt::format("is the unknown update \"{}\"", Excerpt(action)));
  } else {
    using Alternative = std::variant_alternative_t<kIndex, Variant>;
    if (action != Alternative::kAction) return ReadUpdate<Variant, kIndex + 1>(json, action);
    Alternative update{};
    Members(update, Reading{json});
    return update;
  }
}

template <typename Variant>
std::vector<Variant> ReadUpdateList(const Json& array) {
  std::vector<Variant> updates;
  for (const Json& json : array.Items())
    updates.push_back(ReadUpdate<Variant>(json, json.Get<std::string_view>("action")));
  return updates;
}

}  // namespace

Change ReadChange(const Json& json) {
  Change change{.updates = ReadUpdates(json.At("updates"))};
  for (const Json& requirement : json.ItemsOf("requirements"))
    change.requirements.push_back(ReadRequirement(requirement));
  return change;
}

std::string PrintChange(const Change& change) {
  JsonWriter out;
  out.BeginObject().BeginArray("requirements");
  for (const Requirement& requirement : change.requirements) WriteRequirement(out, requirement);
  return out.EndArray().Key("updates").Raw(PrintUpdates(change.updates)).EndObject().TakeText();
}

ViewChange ReadViewChange(const Json& json) {
  ViewChange change{.updates = ReadUpdateList<ViewUpdate>(json.At("updates"))};
  for (const Json& requirement : json.ItemsOf("requirements")) {
    if (requirement.Get<std::string_view>("type") != "assert-view-uuid")
      requirement.At("type").Reject("must be assert-view-uuid");
    change.required_uuids.push_back(requirement.Get<std::string>("uuid"));
  }
  return change;
}

std::vector<Update> ReadUpdates(const Json& json) { return ReadUpdateList<Update>(json); }

std::string PrintUpdates(const std::vector<Update>& updates) {
  JsonWriter out;
  const auto write = [&out](const auto& update) {
    out.BeginObject().Member("action", update.kAction);
    Members(update, Writing{out});
    out.EndObject();
  };
  out.BeginArray();
  for (const Update& update : updates) std::visit(write, update);
  return out.EndArray().TakeText();
}

}  // namespace firn::iceberg
