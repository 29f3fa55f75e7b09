#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>

#include "catalog/catalog.h"
#include "replication/rule.h"
#include "replication/source/links.h"

namespace firn::replication {

// Putting, getting and deleting the rules of buckets and tables. Each operation takes its caller. Thread-safe.
class Rules {
 public:
  using Holder = std::variant<catalog::BucketName, catalog::TableArn>;
  using Token = std::optional<std::string>;

  Rules(catalog::Catalog& catalog, const Links& links, std::function<void()> on_change)
      : catalog_(catalog), links_(links), on_change_(std::move(on_change)) {}

  // Each fails with kNoSuchEntity if there is no rule, but a first Put, which has no token. Put returns the next token.
  std::string Put(const access::Caller& caller, const Holder& holder, const Token& token, Rule rule) const;
  Rule Get(const access::Caller& caller, const Holder& holder) const;
  void Delete(const access::Caller& caller, const Holder& holder, const Token& token) const;

 private:
  struct Found;

  Found Find(const access::Caller& caller, const Holder& holder, std::string_view verb) const;
  void Change(const Found& found, const Token& token, const std::optional<Rule>& rule) const;

  catalog::Catalog& catalog_;
  const Links& links_;
  const std::function<void()> on_change_;
};

}  // namespace firn::replication
