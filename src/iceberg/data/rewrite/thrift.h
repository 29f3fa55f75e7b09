#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace firn::iceberg {

// A struct in Thrift's compact protocol, for changing a few fields and passing the rest on untouched. Fields stay
// encoded until they are asked for. Bad bytes, and a field that is absent or of another type, fail with kCorrupt.
class ThriftStruct {
 public:
  static constexpr int kMaxDepth = 16;  // Parquet's footer has 8 levels.
  static constexpr size_t kMaxListItems = 1 << 20;

  // Takes one from the front of the bytes.
  static ThriftStruct Consume(std::string_view& bytes);
  std::string Encode() const;

  bool Has(int id) const { return fields_.contains(id); }
  int HighestId() const { return fields_.empty() ? 0 : fields_.rbegin()->first; }
  bool HasSame(int id, const ThriftStruct& other) const;
  int64_t Integer(int id) const;
  ThriftStruct Struct(int id) const;
  std::vector<ThriftStruct> Structs(int id) const;

  void SetInt32(int id, int64_t value);
  void SetInt64(int id, int64_t value);
  void SetStruct(int id, const ThriftStruct& value);
  void SetStructs(int id, const std::vector<ThriftStruct>& values);
  void Erase(int id) { fields_.erase(id); }

 private:
  struct Encoded {
    uint8_t type;
    std::string bytes;

    bool operator==(const Encoded&) const = default;
  };

  std::string_view BytesOf(int id, uint8_t lowest_type, uint8_t highest_type) const;

  std::map<int, Encoded> fields_;
};

}  // namespace firn::iceberg
