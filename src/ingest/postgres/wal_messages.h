#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ingest/postgres/target_table.h"

namespace firn::ingest::postgres {

// Reads the fields of the replication protocol and of pgoutput's version 1. Fails with kInvalid past the end.
class MessageReader {
 public:
  explicit MessageReader(std::string_view message) : rest_(message) {}

  std::string_view Bytes(size_t count) {
    if (count > rest_.size()) Fail(Code::kInvalid, "PostgreSQL sent a message that is cut short");
    const std::string_view bytes = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return bytes;
  }

  char Byte() { return Bytes(1).front(); }

  template <typename Unsigned>
  Unsigned Number() {
    Unsigned number = 0;
    for (const char byte : Bytes(sizeof number))
      number = static_cast<Unsigned>((number << 8) | static_cast<uint8_t>(byte));
    return number;
  }

  Instant Time() {
    constexpr int64_t kYear2000Ms = 946'684'800'000;
    return FromEpochMillis(kYear2000Ms + (static_cast<int64_t>(Number<uint64_t>()) / 1000));
  }

  std::string_view Text() {
    const std::string_view text = Bytes(rest_.find('\0'));
    Byte();
    return text;
  }

  void Read(Tuple& tuple) {
    tuple.resize(Number<uint16_t>());
    for (Datum& datum : tuple) {
      const char kind = Byte();
      if (kind == 't') {
        datum = {Datum::Kind::kText, Bytes(Number<uint32_t>())};
      } else {
        datum = {kind == 'u' ? Datum::Kind::kUnchanged : Datum::Kind::kNull};
      }
    }
  }

 private:
  std::string_view rest_;
};

}  // namespace firn::ingest::postgres
