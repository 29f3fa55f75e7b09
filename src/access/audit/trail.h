#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "access/authorizer.h"
#include "platform/base/error.h"

namespace firn::access {

class AuditLog;

// How a request or a statement ended.
struct Ending {
  std::string_view protocol;
  std::string_view operation;
  const Error* failure = nullptr;
  std::string_view query_id;     // Of a statement.
  std::string_view claimed_key;  // Of a request whose sender was not proven.
};

// Gathers the checks of one request or statement, and in the end writes a line for each resource that it changed or
// was denied. Thread-safe.
//
// Enforce notes every verdict, so an operation that checks its actions is audited. One that changes something without
// a check calls Enforce with an allowing verdict.
class Trail {
 public:
  Trail(AuditLog& log, std::shared_ptr<const Origin> origin) : log_(log), origin_(std::move(origin)) {}

  void Identify(const Caller& caller);
  void Note(const Caller& caller, std::string_view action, const Resource& resource, const Verdict& verdict);
  // For one entry of a batch that failed although the request goes on.
  void NoteFailure(const Error& error);
  void Finish(const Ending& ending);

  // A new trail, for work that outlives the request.
  std::shared_ptr<Trail> Branch() const;

 private:
  struct Entry {
    std::string resource;
    std::vector<std::string> actions;
    bool denied = false;
    std::optional<std::string> error;
  };

  std::string Line(const Ending& ending, const Entry& entry) const;

  AuditLog& log_;
  std::shared_ptr<const Origin> origin_;
  mutable std::mutex mutex_;
  std::string principal_;
  std::string access_key_id_;
  std::vector<Entry> entries_;
};

}  // namespace firn::access
