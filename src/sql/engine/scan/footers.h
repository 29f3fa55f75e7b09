#pragma once

#include <memory>
#include <string>
#include <vector>

#include "iceberg/data/batches.h"
#include "platform/base/stream.h"
#include "sql/engine/scan/memo.h"

namespace firn::sql {

// The columns of a Parquet file, as iceberg/data sees them.
struct Layout {
  std::shared_ptr<arrow::Schema> schema;
  std::vector<bool> odd_leaves;  // Those that DuckDB sees differently.
};

struct Footer {
  std::shared_ptr<const Layout> layout;  // Null if DuckDB should not read the file. Like files mostly share one.
  int64_t rows = 0;
  std::vector<int64_t> leaf_bytes;
};

// What scans need of Parquet footers. Thread-safe.
class Footers {
 public:
  // `key` stands for exactly these bytes.
  std::shared_ptr<const Footer> Of(const std::string& key, std::shared_ptr<const RandomAccess> bytes);

 private:
  Footer Read(std::shared_ptr<const RandomAccess> bytes);

  Memo<Footer> footers_{32 << 20};
  Memo<Layout> layouts_{16 << 20};
};

}  // namespace firn::sql
