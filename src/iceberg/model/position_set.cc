#include "iceberg/model/position_set.h"

#include <roaring/roaring64.h>

#include <algorithm>

#include "platform/base/error.h"

namespace firn::iceberg {

struct PositionSet::Bitmap {
  explicit Bitmap(roaring64_bitmap_t* owned) : bits(owned) { FIRN_CHECK(bits != nullptr); }
  Bitmap(const Bitmap&) = delete;
  Bitmap& operator=(const Bitmap&) = delete;
  ~Bitmap() { roaring64_bitmap_free(bits); }

  roaring64_bitmap_t* const bits;
};

PositionSet::PositionSet() : bitmap_(std::make_unique<Bitmap>(roaring64_bitmap_create())) {}
PositionSet::PositionSet(const PositionSet& other)
    : bitmap_(std::make_unique<Bitmap>(roaring64_bitmap_copy(other.bitmap_->bits))) {}
PositionSet::PositionSet(PositionSet&& other) noexcept = default;
PositionSet::~PositionSet() = default;

PositionSet& PositionSet::operator=(PositionSet other) noexcept {
  bitmap_.swap(other.bitmap_);
  return *this;
}

PositionSet PositionSet::FromPortable(std::string_view bytes) {
  const bool whole =
      !bytes.empty() && roaring64_bitmap_portable_deserialize_size(bytes.data(), bytes.size()) == bytes.size();
  roaring64_bitmap_t* bits = whole ? roaring64_bitmap_portable_deserialize_safe(bytes.data(), bytes.size()) : nullptr;
  if (bits == nullptr) Fail(Code::kCorrupt, "damaged Roaring bitmap");
  PositionSet positions;
  positions.bitmap_ = std::make_unique<Bitmap>(bits);
  // Deserialising stays inside the bytes, but leaves it to this to find what would break later operations.
  const char* reason = "";
  if (!roaring64_bitmap_internal_validate(bits, &reason)) Fail(Code::kCorrupt, "damaged Roaring bitmap: {}", reason);
  if (!std::in_range<int64_t>(roaring64_bitmap_maximum(bits))) {
    Fail(Code::kCorrupt, "damaged Roaring bitmap: it holds a negative position");
  }
  return positions;
}

std::string PositionSet::ToPortable() const {
  const Bitmap compact(roaring64_bitmap_copy(bitmap_->bits));
  roaring64_bitmap_run_optimize(compact.bits);
  std::string bytes(roaring64_bitmap_portable_size_in_bytes(compact.bits), '\0');
  roaring64_bitmap_portable_serialize(compact.bits, bytes.data());
  return bytes;
}

void PositionSet::Add(int64_t position) {
  if (position < 0) Fail(Code::kCorrupt, "the row position {} is negative", position);
  roaring64_bitmap_add(bitmap_->bits, static_cast<uint64_t>(position));
}

void PositionSet::AddAll(const PositionSet& other) {
  if (&other != this) roaring64_bitmap_or_inplace(bitmap_->bits, other.bitmap_->bits);
}

bool PositionSet::Contains(int64_t position) const {
  return roaring64_bitmap_contains(bitmap_->bits, static_cast<uint64_t>(position));
}

int64_t PositionSet::size() const { return static_cast<int64_t>(roaring64_bitmap_get_cardinality(bitmap_->bits)); }

std::vector<int64_t> PositionSet::Between(int64_t first, int64_t end) const {
  if (end <= std::max<int64_t>(first, 0)) return {};
  const auto lowest = static_cast<uint64_t>(std::max<int64_t>(first, 0));
  std::vector<int64_t> positions(roaring64_bitmap_range_cardinality(bitmap_->bits, lowest, static_cast<uint64_t>(end)));
  if (positions.empty()) return positions;
  roaring64_iterator_t* iterator = roaring64_iterator_create(bitmap_->bits);
  roaring64_iterator_move_equalorlarger(iterator, lowest);
  roaring64_iterator_read(iterator, reinterpret_cast<uint64_t*>(positions.data()), positions.size());
  roaring64_iterator_free(iterator);
  return positions;
}

}  // namespace firn::iceberg
