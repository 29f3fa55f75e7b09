#include "platform/db/sqlite.h"

#include <condition_variable>
#include <exception>
#include <mutex>

#include <fcntl.h>
#include <unistd.h>
#include "platform/base/error.h"
#include "platform/base/file.h"
#include "platform/db/reader_pool.h"
#include "platform/db/sqlite_connection.h"

namespace firn::db {
namespace {

constexpr size_t kMaxReaders = 16;

class SqliteDatabase final : public Database {
 public:
  explicit SqliteDatabase(const std::string& path)
      : writer_(path), readers_(kMaxReaders, [path] { return std::make_unique<SqliteConnection>(path); }) {
    if (writer_.Query("PRAGMA journal_mode = WAL").at(0).Text() != "wal") {
      Fail(Code::kInternal, "the file system of {} does not support SQLite's write-ahead log", path);
    }
    writer_.Execute("PRAGMA journal_size_limit = 67108864");
  }

 private:
  struct PendingWrite {
    const Work& work;
    std::exception_ptr failure;
    bool done = false;
    std::condition_variable wake;
  };
  using Batch = std::vector<PendingWrite*>;

  void RunRead(const Work& work) override { readers_.Run(work); }

  // The first in the queue leads: it commits all that wait, while the next batch gathers behind it.
  void RunWrite(const Work& work) override {
    PendingWrite mine{work};
    std::unique_lock lock(mutex_);
    queue_.push_back(&mine);
    mine.wake.wait(lock, [&] { return mine.done || (!committing_ && queue_.front() == &mine); });
    if (!mine.done) {
      committing_ = true;
      const Batch batch = std::exchange(queue_, {});
      lock.unlock();
      CommitOrFail(batch);
      lock.lock();
      committing_ = false;
      if (!queue_.empty()) queue_.front()->wake.notify_one();
      for (PendingWrite* write : batch) {
        write->done = true;
        write->wake.notify_one();
      }
    }
    if (mine.failure) std::rethrow_exception(mine.failure);
  }

  void CommitOrFail(const Batch& batch) {
    try {
      Commit(batch);
    } catch (...) {
      // Even a write that was refused may have been refused because of one that is now undone.
      for (PendingWrite* write : batch) write->failure = std::current_exception();
    }
  }

  void Commit(const Batch& batch) {
    if (writer_.InTransaction()) writer_.Execute("ROLLBACK");  // Left by a batch that failed.
    writer_.Execute("BEGIN IMMEDIATE");
    for (PendingWrite* write : batch) {
      writer_.Execute("SAVEPOINT one_write");
      try {
        write->work(writer_);
      } catch (...) {
        if (!writer_.InTransaction()) throw;
        write->failure = std::current_exception();
        writer_.Execute("ROLLBACK TO one_write");
      }
      writer_.Execute("RELEASE one_write");
    }
    try {
      writer_.Execute("COMMIT");
    } catch (const Error& error) {
      // Without room the commit record was not written. After any other failure it may be on disk.
      if (error.code() == Code::kStorageFull) throw;
      throw error.Within("the change may or may not have been stored", Code::kOutcomeUnknown);
    }
  }

  SqliteConnection writer_;
  ReaderPool<SqliteConnection> readers_;
  std::mutex mutex_;
  Batch queue_;
  bool committing_ = false;
};

}  // namespace

void CopySqlite(const std::string& from, const std::string& to) {
  SqliteConnection(from).Execute("VACUUM INTO $1", {to});
}

std::unique_ptr<Database> OpenSqlite(const std::string& path) {
  // SQLite shows a commit that a killed process wrote and never synced, which a power cut could then take back.
  if (access((path + "-wal").c_str(), F_OK) == 0) File::Open(path + "-wal", O_RDONLY).Sync();
  return std::make_unique<SqliteDatabase>(path);
}

}  // namespace firn::db
