#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <shared_mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "access/identity.h"
#include "access/policy/document.h"
#include "platform/db/database.h"

namespace firn::access::policy {

// Parsed policies, read on first use. Thread-safe. Each method takes the access revision that the check has seen, and
// answers with that state or a later one.
class PolicyCache {
 public:
  using Documents = std::shared_ptr<const std::vector<Document>>;

  explicit PolicyCache(db::Database& database) : database_(database) {}

  // Null if the user or role no longer exists.
  Documents OfPrincipal(int64_t revision, const std::string& id);
  Documents OfSession(int64_t revision, const std::string& account, const SessionTerms& session);
  Documents OfHolders(int64_t revision, const std::vector<std::string>& holders);

 private:
  struct Source {
    std::string text;
    Kind kind;
    StringMap pins;
  };
  using Sources = std::optional<std::vector<Source>>;

  template <typename Read>
  Documents Get(int64_t revision, const std::string& key, const Read& read);

  db::Database& database_;
  std::shared_mutex mutex_;
  int64_t revision_ = -1;
  size_t bytes_ = 0;  // Of the keys and the policies' texts.
  std::unordered_map<std::string, Documents> entries_;
};

}  // namespace firn::access::policy
