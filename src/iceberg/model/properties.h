#pragma once

#include <cstdint>
#include <string_view>

#include "platform/base/text.h"

// The table and view properties that Firn acts on.
namespace firn::iceberg::property {

inline constexpr std::string_view kFormatVersion = "format-version";
inline constexpr std::string_view kPreviousVersionsMax = "write.metadata.previous-versions-max";
inline constexpr std::string_view kMetadataCodec = "write.metadata.compression-codec";
inline constexpr std::string_view kMetadataPath = "write.metadata.path";
inline constexpr std::string_view kDataPath = "write.data.path";
inline constexpr std::string_view kParquetCodec = "write.parquet.compression-codec";
inline constexpr std::string_view kViewVersionsKept = "version.history.num-entries";
inline constexpr std::string_view kViewMayDropDialect = "replace.drop-dialect.allowed";

// Each fails with kInvalid, naming the property, if its value is of another kind.
int64_t Integer(const StringMap& properties, std::string_view name, int64_t fallback);
bool Flag(const StringMap& properties, std::string_view name, bool fallback);
bool GzipsMetadata(const StringMap& properties);
int64_t PreviousVersionsKept(const StringMap& properties);

// The folder that the property names, or else LOCATION/USUAL. Without a final slash.
std::string Folder(const StringMap& properties, std::string_view name, std::string_view location,
                   std::string_view usual);

std::string_view Text(const StringMap& properties, std::string_view name, std::string_view fallback = {});

}  // namespace firn::iceberg::property
