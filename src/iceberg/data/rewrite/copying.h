#pragma once

#include <optional>

#include "iceberg/data/rewrite/context.h"
#include "iceberg/data/rewrite/piece.h"

namespace firn::iceberg {

// An input as a piece, if its row groups are large and would mean the same in an output. It reads only the footer and
// the page indexes. A damaged footer gives nothing, and is left for the reader to judge.
std::optional<Piece> AsCopiedPiece(const RewriteContext& context, size_t input);

}  // namespace firn::iceberg
