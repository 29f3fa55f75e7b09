#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "access/authorizer.h"
#include "platform/base/error.h"

namespace firn::access {

class AuditLog;

// How a request or a statement ended. Empty texts are left out of the log.
struct Ending {
  std::string_view protocol;
  std::string_view operation;
  const Error* failure = nullptr;
  std::string_view path;
  std::string_view query_id;     // Of a statement.
  std::string_view claimed_key;  // Of a request whose sender was not proven.
};

// Gathers the checks of one request or statement, and in the end writes a line for its change and one for each denial.
// Thread-safe.
//
// Enforce notes every verdict, so an operation that checks its actions is audited. One that changes something without
// a check calls Enforce with an allowing verdict.
class Trail {
 public:
  Trail(AuditLog& log, std::shared_ptr<const Origin> origin) : log_(log), origin_(std::move(origin)) {}

  void Identify(const Caller& caller);
  void Note(const Caller& caller, std::string_view action, const Resource& resource, const Verdict& verdict);
  // Gives one item of a batch a line of its own. An item without checks shares those of the one before.
  void EndItem(std::string_view item, const Error* failure);
  void Finish(const Ending& ending);

  // A new trail, for work that outlives the request.
  std::shared_ptr<Trail> Branch() const;

 private:
  struct Entry {
    std::vector<std::string> actions;
    std::vector<std::string> resources;
    std::vector<std::string> names;  // What the ARNs do not tell.
    std::string_view outcome;
    std::string reason;

    void Add(std::string_view action, const Resource& resource);
  };

  void Conclude(const Error* failure);
  std::string Line(const Ending& ending, const Entry& entry) const;

  AuditLog& log_;
  const std::shared_ptr<const Origin> origin_;
  mutable std::mutex mutex_;
  std::string principal_;
  std::string access_key_id_;
  Entry change_;  // What has been allowed, and whose outcome is yet unknown.
  std::vector<Entry> concluded_;
  size_t item_start_ = 0;  // In `concluded_`.
};

}  // namespace firn::access
