#pragma once

#include <sys/types.h>

#include <memory>
#include <optional>
#include <string>

#include "sql/engine/channel.h"
#include "sql/engine/engine.h"
#include "sql/engine/errors.h"

namespace firn::sql {

// A worker process and its folder, as the server sees them. Both end with this object.
class Worker {
 public:
  explicit Worker(const EngineOptions& options);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  const Channel& channel() const { return *channel_; }
  const File& inputs() const { return *inputs_; }
  bool IsTooOld() const { return std::chrono::steady_clock::now() >= retires_at_; }

  // Ends the process, and says why it stopped answering.
  Failure Autopsy();

 private:
  void Start(const EngineOptions& options);
  int Kill();
  void RemoveFolder() const;

  const File scratch_;
  const std::string name_;
  const Deadline retires_at_;
  std::optional<File> inputs_;
  std::optional<Channel> channel_;
  pid_t process_ = 0;
};

// Removes the folders that an earlier server's workers left.
void RemoveWorkerFolders(const std::string& scratch);

}  // namespace firn::sql
