#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace firn {

using SharedText = std::shared_ptr<const std::string>;

// A text made of shared, immutable pieces, so that a long document is sent or stored without being copied.
class Rope {
 public:
  Rope() = default;
  Rope(std::string text) { Append(std::move(text)); }  // NOLINT(google-explicit-constructor)

  void Append(std::string text) { Append(std::make_shared<const std::string>(std::move(text))); }

  void Append(SharedText piece) {
    size_ += piece->size();
    if (!piece->empty()) pieces_.push_back(std::move(piece));
  }

  size_t size() const { return size_; }
  const std::vector<SharedText>& pieces() const { return pieces_; }

  std::string Flatten() const {
    std::string text;
    text.reserve(size_);
    for (const SharedText& piece : pieces_) text += *piece;
    return text;
  }

 private:
  std::vector<SharedText> pieces_;
  size_t size_ = 0;
};

}  // namespace firn
