#pragma once

#include <span>
#include <string>

#include "iceberg/model/schema.h"
#include "ingest/files/json_value.h"
#include "platform/base/error.h"

namespace firn::ingest::firehose {

// Why one record goes to the error bucket.
class BadRecord : public Error {
 public:
  // `type` is its errorCode there, and a constant.
  BadRecord(std::string_view type, const std::string& message) : Error(Code::kInvalid, message), type_(type) {}

  std::string_view type() const { return type_; }

 private:
  std::string_view type_;
};

inline constexpr std::string_view kMissingColumn = "Iceberg.MissingColumnWithinRecord";

// Makes a row of a JSON object. Keys match columns in any letter case, and others are passed over. The columns in `key`
// must be in the object, and with `only_key` no others are read. Fails with BadRecord.
void EncodeRecord(const JsonValue& object, const iceberg::Schema& schema, std::span<const size_t> key, bool only_key,
                  std::string& row);

}  // namespace firn::ingest::firehose
