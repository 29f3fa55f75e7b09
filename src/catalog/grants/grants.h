#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/grants/grant_rows.h"

namespace firn::catalog {
struct Catalog;
}

namespace firn::catalog::grants {

// What to grant or revoke.
struct Order {
  std::string principal;  // An ARN.
  Target target;
  ColumnNames columns;  // At Level::kColumns.
  Permissions permissions;
  Permissions grantable;
};

struct ListedGrant {
  std::string principal;
  Grant grant;
  ColumnNames columns;  // At Level::kColumns.
};

struct GrantQuery {
  BucketName catalog;  // The default catalog stands for all in its account and region.
  std::optional<std::string> principal;
  std::optional<Target>
      target;                 // A table stands for its columns too, and with a principal for its database's wildcard.
  std::vector<Level> levels;  // All, if empty.
  bool with_filters = false;  // A table stands for its filters too.
};

// Granting and revoking take an administrator, or the grant option on what they name. `action` is the one to check.
class Grants {
 public:
  explicit Grants(Catalog& catalog) : catalog_(catalog) {}

  void Give(const access::Caller& caller, std::string_view action, const Order& order) const;
  // Takes the permissions away, and of those in `grantable` the option. ALL takes all on that target. Fails with
  // kInvalid if that would change nothing, or leave a permission in force through ALL.
  void Revoke(const access::Caller& caller, std::string_view action, const Order& order) const;

  // Without an office, the caller sees only their own, and those that they could have given.
  Page<ListedGrant> List(const access::Caller& caller, const GrantQuery& query, const PageRequest& page) const;

 private:
  // Checks the caller's authority, and gives the order's grant without its principal.
  Grant Prepare(const access::Caller& caller, std::string_view action, const Order& order) const;
  Grant Resolve(const Order& order) const;

  Catalog& catalog_;
};

}  // namespace firn::catalog::grants
