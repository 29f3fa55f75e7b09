#include "iceberg/codec/mirror_json.h"

#include "iceberg/codec/json_parts.h"
#include "iceberg/codec/snapshot_json.h"
#include "iceberg/codec/table_json.h"

namespace firn::iceberg {

// The refs stand apart, because a table's own must point at snapshots that it lists.

MirrorStep ReadMirrorStep(const Json& json) {
  MirrorStep step{ReadTableMetadata(json.At("head")), json.Get<std::vector<std::string>>("unset-statistics")};
  for (const auto& [name, ref] : json.At("refs").Members()) step.head.refs.emplace(name, ReadRef(ref));
  return step;
}

std::string PrintMirrorStep(const MirrorStep& step) {
  TableMetadata head = step.head;
  head.refs.clear();
  JsonWriter out;
  out.BeginObject().Key("head").Splice(PrintTableMetadata(head)).BeginObject("refs");
  for (const auto& [name, ref] : step.head.refs) {
    WriteRefMembers(out.BeginObject(name), ref);
    EndObjectWith(out, ref.extras);
  }
  return out.EndObject().Member("unset-statistics", step.unset_statistics).EndObject().TakeText();
}

}  // namespace firn::iceberg
