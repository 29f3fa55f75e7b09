#include "sql/executions/prepared_statements.h"

#include "sql/syntax/parser.h"
#include "sql/syntax/refusal.h"

namespace firn::sql {
namespace {

PreparedStatement ReadRow(db::Row& row) { return {row.Text(), row.Text(), row.OptionalText(), row.Time()}; }

std::optional<PreparedStatement> FindRow(db::Transaction& txn, const WorkGroupName& group, const std::string& name) {
  auto row = txn.QueryOne(
      "SELECT name, text, description, modified_at FROM prepared_statements WHERE workgroup = $1 AND name = $2",
      {group.Arn(), name});
  return row ? std::optional(ReadRow(*row)) : std::nullopt;
}

void Check(const PreparedStatement& statement) {
  const std::string name = AsciiLower(statement.name);
  if (name.empty() || name.size() > 256 || !HasOnly(name, "abcdefghijklmnopqrstuvwxyz0123456789_@:") ||
      HasOnly(name.substr(0, 1), "0123456789@:")) {
    Refuse("GENERIC_USER_ERROR", {},
           "a prepared statement's name has up to 256 letters, digits, _, @ and :, and starts with a letter or _");
  }
  const Statement parsed = ParseStatement(statement.text);
  if (std::holds_alternative<Prepare>(parsed.body) || std::holds_alternative<Execute>(parsed.body) ||
      std::holds_alternative<Deallocate>(parsed.body)) {
    Refuse("NOT_SUPPORTED", parsed.at, "PREPARE, EXECUTE and DEALLOCATE cannot be prepared");
  }
}

}  // namespace

void FailForLackOf(const std::string& prepared_statement, const WorkGroupName& group) {
  Fail(Code::kNoSuchObject, "PreparedStatement {} was not found in WorkGroup {}", Excerpt(prepared_statement),
       group.name);
}

int64_t PreparedStatements::Count(db::Transaction& txn, const WorkGroupName& group) {
  return txn.Query("SELECT COUNT(*) FROM prepared_statements WHERE workgroup = $1", {group.Arn()}).at(0).Integer();
}

void PreparedStatements::Put(const access::Caller& caller, const WorkGroupName& group,
                             const PreparedStatement& statement, Mode mode) {
  const bool replaces =
      mode == Mode::kUpdate || (mode == Mode::kEither && context_.database.Read([&](db::Transaction& txn) {
        return FindRow(txn, group, statement.name).has_value();
      }));
  context_.authorizer.Check(caller, replaces ? "athena:UpdatePreparedStatement" : "athena:CreatePreparedStatement",
                            group.AsResource());
  Check(statement);
  const Instant now = context_.clock.Now();
  context_.database.Write([&](db::Transaction& txn) {
    WorkGroups::Require(txn, group);
    if (FindRow(txn, group, statement.name)) {
      if (mode == Mode::kCreate) {
        Fail(Code::kAlreadyExists, "PreparedStatement {} already exists in WorkGroup {}", statement.name, group.name);
      }
    } else if (mode == Mode::kUpdate) {
      FailForLackOf(statement.name, group);
    } else if (Count(txn, group) >= kMaxPreparedStatements) {
      Refuse("GENERIC_USER_ERROR", {}, "a workgroup has at most {} prepared statements", kMaxPreparedStatements);
    }
    txn.Execute(
        "INSERT INTO prepared_statements VALUES ($1, $2, $3, $4, $5) "
        "ON CONFLICT (workgroup, name) DO UPDATE SET description = $3, modified_at = $4, text = $5",
        {group.Arn(), statement.name, statement.description, now, statement.text});
  });
}

std::optional<PreparedStatement> PreparedStatements::Find(const access::Caller& caller, const WorkGroupName& group,
                                                          const std::string& name, std::string_view action) const {
  workgroups_.Use(caller, action, group);
  return context_.database.Read([&](db::Transaction& txn) { return FindRow(txn, group, name); });
}

bool PreparedStatements::Delete(const access::Caller& caller, const WorkGroupName& group, const std::string& name) {
  workgroups_.Use(caller, "athena:DeletePreparedStatement", group);
  return context_.database.Write([&](db::Transaction& txn) {
    return txn.Execute("DELETE FROM prepared_statements WHERE workgroup = $1 AND name = $2", {group.Arn(), name}) > 0;
  });
}

catalog::Page<PreparedStatement> PreparedStatements::List(const access::Caller& caller, const WorkGroupName& group,
                                                          const catalog::PageRequest& request) const {
  workgroups_.Use(caller, "athena:ListPreparedStatements", group);
  const std::string after = request.After();
  std::vector<PreparedStatement> statements;
  context_.database.Read([&](db::Transaction& txn) {
    for (db::Row& row : txn.Query("SELECT name, text, description, modified_at FROM prepared_statements "
                                  "WHERE workgroup = $1 AND name > $2 ORDER BY name LIMIT $3",
                                  {group.Arn(), after, request.limit + 1})) {
      statements.push_back(ReadRow(row));
    }
  });
  return catalog::MakePage(std::move(statements), request, [](const PreparedStatement& one) { return one.name; });
}

}  // namespace firn::sql
