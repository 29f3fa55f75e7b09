#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "platform/base/json.h"
#include "platform/base/rope.h"
#include "platform/base/stream.h"

// The files that hold a table's or view's metadata.
namespace firn::iceberg {

// After unpacking.
inline constexpr size_t kMaxMetadataBytes = 512 << 20;

bool IsMetadataFileName(std::string_view path);

// Such as "00007-<uuid>.metadata.json", numbered one above the previous file.
std::string NextMetadataFileName(const std::optional<std::string>& previous_location, bool gzip);

// Goes by the content, not the name, to tell whether the file is compressed.
JsonDocument ParseMetadataFile(const RandomAccess& file);

// Compresses if the name says so.
std::string EncodeMetadataFile(std::string_view path, const Rope& json);

}  // namespace firn::iceberg
