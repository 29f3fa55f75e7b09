#include "iceberg/model/properties.h"

#include <algorithm>

#include "platform/base/error.h"

namespace firn::iceberg::property {
namespace {

[[noreturn]] void Refuse(std::string_view name, std::string_view value, std::string_view expected) {
  Fail(Code::kInvalid, "the property {} must be {}, not \"{}\"", name, expected, Excerpt(value));
}

}  // namespace

std::string_view Text(const StringMap& properties, std::string_view name, std::string_view fallback) {
  const auto found = properties.find(name);
  return found == properties.end() ? fallback : found->second;
}

std::string Folder(const StringMap& properties, std::string_view name, std::string_view location,
                   std::string_view usual) {
  const auto trimmed = [](std::string_view path) { return path.substr(0, path.find_last_not_of('/') + 1); };
  return std::string(trimmed(Text(properties, name, fmt::format("{}/{}", trimmed(location), usual))));
}

int64_t Integer(const StringMap& properties, std::string_view name, int64_t fallback) {
  if (!properties.contains(name)) return fallback;
  const std::optional<int64_t> value = ParseInteger(Text(properties, name));
  if (!value) Refuse(name, Text(properties, name), "a whole number");
  return *value;
}

bool Flag(const StringMap& properties, std::string_view name, bool fallback) {
  const std::string value = AsciiLower(Text(properties, name, fallback ? "true" : "false"));
  if (value != "true" && value != "false") Refuse(name, value, "true or false");
  return value == "true";
}

bool GzipsMetadata(const StringMap& properties) {
  const std::string codec = AsciiLower(Text(properties, kMetadataCodec, "none"));
  if (codec != "none" && codec != "gzip") Refuse(kMetadataCodec, codec, "none or gzip");
  return codec == "gzip";
}

int64_t PreviousVersionsKept(const StringMap& properties) {
  return std::max<int64_t>(1, Integer(properties, kPreviousVersionsMax, 100));
}

}  // namespace firn::iceberg::property
