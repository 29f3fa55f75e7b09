#include "platform/base/text.h"

#include "platform/base/encoding.h"
#include "platform/base/gzip.h"
#include "platform/base/json.h"
#include "platform/base/json_writer.h"
#include "support/helpers.h"

namespace firn {
namespace {

std::string RandomBytesOf(testing::Dice& dice) {
  std::string bytes(dice.Below(40), '\0');
  for (char& byte : bytes) byte = static_cast<char>(dice.Bits());
  return bytes;
}

TEST(Encoding, AnyBytesComeBack) {
  testing::Dice dice(1);
  for (int i = 0; i < 2000; ++i) {
    const std::string bytes = RandomBytesOf(dice);
    EXPECT_EQ(FromHex(ToHex(bytes)), bytes);
    EXPECT_EQ(FromBase64(ToBase64(bytes)), bytes);
    EXPECT_EQ(PercentDecode(PercentEncode(bytes)), bytes);
  }
}

TEST(Encoding, TextInAnotherFormIsRefused) {
  for (const char* text : {"a", "zz", "-1"}) EXPECT_FALSE(FromHex(text)) << text;
  for (const char* text : {"abc", "a=bc", "====", "ab!d"}) EXPECT_FALSE(FromBase64(text)) << text;
  for (const char* text : {"%", "%4", "%zz"}) EXPECT_FALSE(PercentDecode(text)) << text;
}

TEST(Text, Utf8IsStrict) {
  EXPECT_TRUE(IsUtf8("a\u00e9\u5546\U0001F600"));
  for (const char* text : {"\xC0\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE5\x95", "\x80"})
    EXPECT_FALSE(IsUtf8(text));
}

TEST(Json, AnyBytesPrintAsValidJsonAndTextComesBack) {
  testing::Dice dice(2);
  for (int i = 0; i < 2000; ++i) {
    std::string bytes = RandomBytesOf(dice);
    if (dice.OneIn(2)) std::erase_if(bytes, [](char c) { return static_cast<uint8_t>(c) > 0x7F; });
    const JsonDocument document(JsonWriter().Value(bytes).TakeText());
    EXPECT_EQ(document.root().As<std::string>() == bytes, IsUtf8(bytes));
  }
}

TEST(Json, NumbersKeepTheirValueAndKind) {
  const std::string text = R"([9223372036854775807,-9223372036854775808,18446744073709551615,1.0,0.1,1e+300])";
  const JsonDocument document(text);
  EXPECT_EQ(document.root().Print(), text);
}

TEST(Json, ErrorsNameThePlace) {
  const JsonDocument document(R"({"a": [{"b": 1}, {"b": "x"}]})");
  const Json second = document.root().At("a").Items()[1];
  EXPECT_FAILS(second.Get<int32_t>("b"), kInvalid, "a[1].b must be a 32-bit integer");
  EXPECT_FAILS(second.At("c"), kInvalid, "a[1] needs the member \"c\"");
  EXPECT_FAILS(JsonDocument("{} x"), kMalformed, "at byte 3");
  EXPECT_FAILS(JsonDocument(std::string(100'000, '[')), kMalformed, "deeper than 200");
}

TEST(Gzip, UnpacksWholeDataWithinItsLimit) {
  const std::string text(1 << 20, 'x');
  const std::string packed = Gzip(text);
  EXPECT_EQ(Gunzip(packed + Gzip("y"), 2 << 20), text + "y");
  EXPECT_FAILS(Gunzip(packed, 1000), kTooLarge, "1000 bytes");
  EXPECT_FAILS(Gunzip(packed.substr(0, packed.size() - 1), 2 << 20), kMalformed, "ends early");
}

}  // namespace
}  // namespace firn
