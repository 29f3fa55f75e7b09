#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace firn {

// Bytes that arrive in order.
class Source {
 public:
  virtual ~Source() = default;
  // Returns at least one byte, or 0 at the end. A source that verifies its content fails instead of returning 0.
  virtual size_t Read(std::span<char> into) = 0;
};

// Bytes of a known size that never change. Thread-safe.
class RandomAccess {
 public:
  virtual ~RandomAccess() = default;
  virtual uint64_t size() const = 0;
  // Fills the whole buffer, or fails.
  virtual void ReadAt(uint64_t offset, std::span<char> into) const = 0;
  // The open file that holds exactly these bytes, for copies inside the kernel; otherwise -1.
  virtual int descriptor() const { return -1; }
  // For bytes that are far away: all of them in a local file, if fetching that is worth it. Otherwise null.
  virtual std::shared_ptr<const RandomAccess> LocalCopy() const { return nullptr; }
};

class TextSource final : public Source {
 public:
  explicit TextSource(std::string_view text) : rest_(text) {}
  size_t Read(std::span<char> into) override;

 private:
  std::string_view rest_;
};

class MemoryBytes final : public RandomAccess {
 public:
  explicit MemoryBytes(std::string bytes) : bytes_(std::move(bytes)) {}
  uint64_t size() const override { return bytes_.size(); }
  void ReadAt(uint64_t offset, std::span<char> into) const override;

 private:
  std::string bytes_;
};

class RangeSource final : public Source {
 public:
  RangeSource(const RandomAccess& bytes, uint64_t offset, uint64_t length)
      : bytes_(bytes), offset_(offset), end_(offset + length) {}
  size_t Read(std::span<char> into) override;

 private:
  const RandomAccess& bytes_;
  uint64_t offset_;
  uint64_t end_;
};

// Returns less than the buffer holds only at the end.
size_t ReadFully(Source& source, std::span<char> into);

// Each fails with kTooLarge past the limit.
std::string ReadAll(Source& source, size_t limit_bytes);
std::string ReadAll(const RandomAccess& bytes, size_t limit_bytes);

}  // namespace firn
