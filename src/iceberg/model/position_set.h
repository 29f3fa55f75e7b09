#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace firn::iceberg {

// Row positions in one data file, as a Roaring bitmap.
class PositionSet {
 public:
  PositionSet();
  PositionSet(const PositionSet& other);
  PositionSet(PositionSet&& other) noexcept;
  PositionSet& operator=(PositionSet other) noexcept;
  ~PositionSet();

  // Roaring's portable 64-bit form. Reading fails with kCorrupt.
  static PositionSet FromPortable(std::string_view bytes);
  std::string ToPortable() const;

  void Add(int64_t position);
  void AddAll(const PositionSet& other);
  bool Contains(int64_t position) const;
  int64_t size() const;
  // Those from `first` and below `end`, ascending.
  std::vector<int64_t> Between(int64_t first, int64_t end) const;

 private:
  struct Bitmap;
  std::unique_ptr<Bitmap> bitmap_;
};

}  // namespace firn::iceberg
