#pragma once

#include <functional>

#include "ingest/files/file_reader.h"
#include "ingest/files/text_blocks.h"

// The two ways through a text file, whatever its format. Each checks a block's encoding before passing it on.
namespace firn::ingest {

// Shows the first block, or all, to `observe`. Notes in `file` whether that was all.
void SurveyBlocks(TextBlocks& text, const TextBlocks::Cut& cut, bool whole, SurveyedFile& file,
                  const std::function<void(const Block&)>& observe, const SurveyProgress& progress);

// Converts blocks on several threads while the sink takes earlier ones. Each thread holds one block, which bounds the
// memory. Of several failures, the one earliest in the file is thrown.
void ConvertBlocks(TextBlocks& text, const TextBlocks::Cut& cut, size_t block_bytes,
                   const std::function<iceberg::Batch(const Block&)>& convert, const BatchSink& sink);

// For the user, if the encoding was guessed.
std::vector<std::string> EncodingNotes(const TextBlocks& text);

}  // namespace firn::ingest
