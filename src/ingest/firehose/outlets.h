#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ingest/context.h"
#include "ingest/firehose/destination.h"
#include "ingest/writer/writer.h"

namespace firn::ingest::firehose {

// The positions of the columns by which updates and deletes find rows: the unique keys, or else the table's identifier
// fields. Fails with kInvalid if one is no column of a primitive type.
std::vector<size_t> KeyColumns(const iceberg::Schema& schema, const std::vector<std::string>& unique_keys);

// One table that a stream writes to.
struct Outlet {
  TableSink* sink = nullptr;
  std::vector<size_t> key;
  bool takes_deletes = false;
};

// The tables that a stream has written to, which keep their key indexes from one delivery to the next.
class Outlets {
 public:
  explicit Outlets(const Context& context)
      : catalog_(context.catalog), writer_(context.catalog, context.options.scratch) {}

  // Each delivery looks its tables up, and checks the role's rights, anew.
  void BeginDelivery();
  // Fails as finding the table does, each time alike.
  const Outlet& Open(const access::Caller& role, const catalog::TableName& name,
                     const std::vector<std::string>& unique_keys);

  Writer& writer() { return writer_; }

 private:
  Outlet Find(const access::Caller& role, const catalog::TableName& name, const std::vector<std::string>& unique_keys);

  catalog::Catalog& catalog_;
  Writer writer_;
  std::map<catalog::TableId, Outlet> known_;
  std::map<std::string, std::variant<Outlet, Error>> found_;  // By name, in this delivery.
};

}  // namespace firn::ingest::firehose
