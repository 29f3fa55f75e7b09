#include "iceberg/codec/json_parts.h"

namespace firn::iceberg {

Extras ReadExtras(const Json& object, std::initializer_list<std::string_view> known) {
  Extras extras;
  for (const auto& [key, value] : object.Members()) {
    if (std::ranges::find(known, key) == known.end()) extras.emplace(key, value.Print());
  }
  return extras;
}

void EndObjectWith(JsonWriter& out, const Extras& extras) {
  for (const auto& [key, text] : extras) out.Key(key).Raw(text);
  out.EndObject();
}

}  // namespace firn::iceberg
