#pragma once

#include <string>
#include <vector>

#include "catalog/catalog.h"
#include "catalog/grants/admission.h"
#include "sql/statements/statements.h"

namespace firn::sql::statements {

using catalog::grants::Admission;
using catalog::grants::Use;

inline constexpr std::string_view kInformationSchema = "information_schema";

// What the parts of one statement share.
struct Context {
  catalog::Catalog& catalog;
  maintenance::Maintenance& maintenance;
  Engine& engine;
  const Session& session;
  ResultSink& sink;
  access::Caller caller;
  Instant now;
  std::vector<Expr> parameters;
  bool explains = false;  // It is to show its plan, and not to run.
  bool filtered = false;  // It reads a table that the caller may see only a part of.
  Report report;

  // Fails if the statement is cancelled or out of time.
  void CheckGoesOn() const;

  // The session's, in lower case.
  std::string CatalogName() const;
  std::string DatabaseName() const;

  // Each takes the parts that the name lacks from the session, and says nothing of what exists.
  Name Qualified(const Name& table) const;
  catalog::BucketName CatalogOf(const Name& name) const;
  std::pair<catalog::BucketName, std::string> DatabaseOf(const Name& name) const;
  catalog::TableName TableOf(const Name& name) const;

  // Nothing if neither a table nor a view has the name.
  std::optional<catalog::TableRecord> Find(const Name& name, catalog::Actions actions) const;
  // Refuses what is of the other kind.
  std::optional<catalog::TableRecord> Find(const Name& name, catalog::Kind kind, catalog::Actions actions) const;
  // Refuses what is absent too.
  catalog::TableRecord Get(const Name& name, catalog::Kind kind, catalog::Actions actions) const;
  // Like Get, but a grant for just this use is enough. Without a kind, it takes either.
  Admission Admit(const Name& name, std::optional<catalog::Kind> kind, Use use) const;
  [[noreturn]] void RefuseAsAbsent(const Name& name, catalog::Kind kind) const;

  // Ordered by name.
  std::vector<std::string> ListDatabases(const catalog::BucketName& bucket) const;
  std::vector<catalog::TableRecord> List(const catalog::BucketName& bucket, const std::string& database,
                                         std::optional<catalog::Kind> kind) const;

  // Gives a result of one text column.
  void Print(std::string column, const std::vector<std::string>& lines) const;
};

// For messages: the parts, joined with dots.
std::string TextOf(const Name& name);

}  // namespace firn::sql::statements
