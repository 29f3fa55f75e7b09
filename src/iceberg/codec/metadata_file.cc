#include "iceberg/codec/metadata_file.h"

#include <fmt/format.h>

#include "platform/base/gzip.h"
#include "platform/base/random.h"

namespace firn::iceberg {

bool IsMetadataFileName(std::string_view path) {
  return path.ends_with(".metadata.json") || path.ends_with(".metadata.json.gz");
}

std::string NextMetadataFileName(const std::optional<std::string>& previous_location, bool gzip) {
  uint64_t number = 0;
  if (previous_location) {
    std::string_view name = Split(*previous_location, '/').back();
    ConsumePrefix(name, "v");  // Hadoop tables count as v7.metadata.json.
    number = uint64_t{ParseInteger<uint32_t>(name.substr(0, name.find_first_of("-."))).value_or(0)} + 1;
  }
  return fmt::format("{:05}-{}{}.metadata.json", number, NewUuid(), gzip ? ".gz" : "");
}

JsonDocument ParseMetadataFile(const RandomAccess& file) {
  std::string text = ReadAll(file, kMaxMetadataBytes);
  if (LooksGzipped(text)) text = Gunzip(text, kMaxMetadataBytes);
  return JsonDocument(text);
}

std::string EncodeMetadataFile(std::string_view path, const Rope& json) {
  return path.ends_with(".gz.metadata.json") ? Gzip(json.Flatten()) : json.Flatten();
}

}  // namespace firn::iceberg
