#include "iceberg/codec/variant_json.h"

#include <gtest/gtest.h>

#include "platform/base/encoding.h"
#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

// The dictionary holds "a" and "b".
std::string Printed(std::string hex) {
  std::erase(hex, ' ');
  JsonWriter out;
  WriteVariant(out, FromHex("01020001026162").value(), FromHex(hex).value());
  return out.TakeText();
}

TEST(VariantJson, DecodesEveryKindOfValue) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"00", "null"},
      {"04", "true"},
      {"08", "false"},
      {"0c ff", "-1"},
      {"10 0001", "256"},
      {"18 ffffffffffffff7f", "9223372036854775807"},
      {"1c 000000000000f83f", "1.5"},
      {"20 02 6afbffff", R"("-11.74")"},
      {"2c 01000000", R"("1970-01-02")"},
      {"38 0000c07f", R"("NaN")"},
      {"3c 01000000 ff", R"("ff")"},
      {"40 02000000 6869", R"("hi")"},
      {"48 0100000000000000", R"("1970-01-01T00:00:00.000000001+00:00")"},
      {"50 000102030405060708090a0b0c0d0e0f", R"("00010203-0405-0607-0809-0a0b0c0d0e0f")"},
      {"09 6869", R"("hi")"},
      {"03 02 000103 00 0c07", "[null,7]"},
      {"02 02 0001 030004 030000 04", R"({"a":true,"b":[]})"},
  };
  for (const auto& [hex, json] : cases) EXPECT_EQ(Printed(hex), json) << hex;
}

TEST(VariantJson, RefusesDamage) {
  std::string deep = "00";
  for (int level = 0; level <= kMaxVariantDepth; ++level) deep.insert(0, "03 01 0000");
  for (const char* hex : {"", "18 ff", "fc", "40 ffffffff", "13 ffffffff", "02 01 05 0001 00", deep.c_str(),
                          "03 04 0000000000 1d 61616161616161"}) {
    EXPECT_THROW(Printed(hex), Error) << hex;
  }
}

}  // namespace
}  // namespace firn::iceberg
