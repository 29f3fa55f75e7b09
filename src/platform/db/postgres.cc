#include "platform/db/postgres.h"

#include "platform/db/postgres_writer.h"
#include "platform/db/reader_pool.h"

namespace firn::db {
namespace {

class PostgresDatabase final : public Database {
 public:
  explicit PostgresDatabase(const PostgresOptions& options)
      : Database(options.membership), writer_(options), readers_(options.readers, [options] {
          return std::make_unique<PostgresConnection>(options.url, options.membership.lease, false);
        }) {}

  KeyedMutex::Guard LockNodes(const std::string& key, bool shares) override { return writer_.Lock(key, shares); }

 private:
  void RunRead(const Work& work) override { readers_.Run(work); }
  void RunWrite(const Work& work) override { writer_.Write(work); }

  PostgresWriter writer_;
  ReaderPool<PostgresConnection> readers_;
};

}  // namespace

std::unique_ptr<Database> OpenPostgres(const PostgresOptions& options) {
  return std::make_unique<PostgresDatabase>(options);
}

}  // namespace firn::db
