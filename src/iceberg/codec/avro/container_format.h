#pragma once

#include <cstddef>
#include <string_view>

// An Avro file is the magic, a map of metadata and a sync marker; then blocks, each a row count, a size, the
// compressed rows and the marker again.
namespace firn::iceberg::avro {

inline constexpr std::string_view kMagic = "Obj\x01";
inline constexpr size_t kSyncMarkerBytes = 16;
inline constexpr std::string_view kSchemaKey = "avro.schema";
inline constexpr std::string_view kCodecKey = "avro.codec";

}  // namespace firn::iceberg::avro
