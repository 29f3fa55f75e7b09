#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "iceberg/model/new_table.h"
#include "iceberg/ops/table_handle.h"
#include "platform/base/json.h"

namespace firn::client {

// "bucket.namespace.table", where a nested namespace has more dots.
struct TablePath {
  std::string bucket;
  std::string space;
  std::string name;

  // Fails with kInvalid.
  static TablePath Parse(std::string_view text);
  std::string ToString() const { return bucket + "." + space + "." + name; }
  // Of one of Firn's own operations on the table.
  std::string ExtensionPath(std::string_view resource) const;
};

// A client of one Firn server, through Iceberg REST and S3. Thread-safe; it must outlive the handles that it gives.
// The server's errors keep their codes, such as kNoSuchTable.
class Session {
 public:
  // From AWS_ENDPOINT_URL, AWS_REGION, and the usual keys or profile. Without an endpoint it fails: it never turns to
  // AWS.
  explicit Session(const StringMap& environment);
  ~Session();

  // Makes no request until the handle is used.
  std::unique_ptr<iceberg::TableHandle> Open(const TablePath& table);
  // A table that exists only from the handle's first commit on, which creates it together with what it commits.
  std::unique_ptr<iceberg::TableHandle> Stage(const TablePath& table, const iceberg::TableDefinition& definition);
  // Makes a table of a metadata file on the server. The file may be in the warehouse of a staged table.
  void Register(const TablePath& table, const std::string& metadata_location);

  // One of Firn's own operations.
  JsonDocument Call(std::string method, std::string path, std::string_view body = {});

  // Any s3:// location on the server.
  iceberg::FileIo& files();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace firn::client
