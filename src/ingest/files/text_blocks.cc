#include "ingest/files/text_blocks.h"

#include <arrow/util/utf8.h>

#include <algorithm>

#include "ingest/files/spelling.h"
#include "platform/base/text.h"

namespace firn::ingest {
namespace {

constexpr size_t kPeekBytes = 256 << 10;
// Read beyond each block, so that the last block has the last rows and not only the blank lines after them.
constexpr size_t kLookAheadBytes = 16 << 10;

}  // namespace

int64_t CountLineEnds(std::string_view text) {
  constexpr size_t kNowhere = std::string_view::npos;
  int64_t count = 0;
  for (size_t at = text.find('\n'); at != kNowhere; at = text.find('\n', at + 1)) ++count;
  for (size_t at = text.find('\r'); at != kNowhere; at = text.find('\r', at + 1)) {
    if (!text.substr(at).starts_with("\r\n")) ++count;
  }
  return count;
}

size_t FirstLineLength(std::string_view text) {
  const auto end = static_cast<size_t>(std::ranges::find_if(text, IsLineEnd) - text.begin());
  return std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
}

size_t WholeLinesLength(std::string_view text) { return text.find_last_of("\r\n") + 1; }

void Block::CheckEncoding() const {
  if (IsAscii(text)) return;
  static const bool ready = (arrow::util::InitializeUTF8(), true);
  if (ready && arrow::util::ValidateUTF8(text)) return;
  std::string_view rest = text;
  while (const size_t length = Utf8SequenceLength(rest)) rest.remove_prefix(length);
  Fail(Code::kMalformed, "line {}: the text is not valid {}; if it is in another encoding, name that with --encoding",
       LineAt(text.size() - rest.size()), encoding);
}

TextBlocks::TextBlocks(const InputFile& file, const std::string& encoding)
    : content_(file.Open()), decoder_(*content_, encoding) {}

bool TextBlocks::Fill(size_t bytes) {
  while (pending_.size() < bytes) {
    if (!decoder_.AppendTo(pending_)) return false;
  }
  return true;
}

Block TextBlocks::Peek() {
  bool more = Fill(kPeekBytes);
  while (more && CountLineEnds(pending_) < 3 && pending_.size() < kMaxRowBytes) more = Fill(2 * pending_.size());
  return {pending_.substr(0, more ? WholeLinesLength(pending_) : pending_.size()), decoder_.encoding(), line_, !more};
}

void TextBlocks::SkipToLine(int64_t line) {
  while (line_ < line) {
    const Block block = Peek();
    if (block.text.empty()) return;
    size_t skipped = 0;
    for (; line_ < line && skipped < block.text.size(); ++line_) {
      skipped += FirstLineLength(std::string_view(pending_).substr(skipped));
    }
    if (Fill(skipped + 1) && pending_.compare(skipped - 1, 2, "\r\n") == 0) ++skipped;
    pending_.erase(0, skipped);
  }
}

std::optional<Block> TextBlocks::Next(const Cut& cut, size_t bytes) {
  pending_.reserve(bytes + kPeekBytes);
  size_t length = 0;
  for (; length == 0 && Fill(bytes + kLookAheadBytes); bytes *= 2) {
    length = cut(std::string_view(pending_).substr(0, bytes));
    if (length == 0 && bytes >= kMaxRowBytes) {
      Fail(Code::kTooLarge, "line {}: the row is longer than {} MiB, or a quote in it is never closed", line_,
           kMaxRowBytes >> 20);
    }
  }
  if (pending_.empty()) return std::nullopt;
  const bool last = length == 0;
  if (last) length = pending_.size();
  if (pending_.compare(length - 1, 2, "\r\n") == 0) ++length;
  Block block{std::exchange(pending_, pending_.substr(length)), decoder_.encoding(), line_, last,
              content_->fraction_read()};
  block.text.resize(length);
  line_ += CountLineEnds(block.text);
  return block;
}

size_t BlockBytesFor(size_t absent_columns) {
  return std::clamp(32 * kBlockBytes / (absent_columns + 1), kLookAheadBytes, kBlockBytes);
}

}  // namespace firn::ingest
