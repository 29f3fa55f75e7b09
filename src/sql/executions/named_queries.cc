#include "sql/executions/named_queries.h"

#include "platform/base/digest.h"
#include "platform/base/json_writer.h"
#include "platform/base/random.h"

namespace firn::sql {
namespace {

[[noreturn]] void FailAsAbsent(const std::string& id) {
  Fail(Code::kInvalid, "NamedQuery {} does not exist", Excerpt(id));
}

std::string Fingerprint(const SavedQuery& query) {
  JsonWriter out;
  out.BeginObject().Member("workgroup", query.workgroup.name).Member("name", query.name);
  out.Member("description", query.description).Member("database", query.database).Member("text", query.text);
  return Sha256Hex(out.EndObject().TakeText());
}

}  // namespace

int64_t NamedQueries::Count(db::Transaction& txn, const WorkGroupName& group) {
  return txn.Query("SELECT COUNT(*) FROM named_queries WHERE workgroup = $1", {group.Arn()}).at(0).Integer();
}

std::string NamedQueries::Create(const access::Caller& caller, const SavedQuery& query,
                                 const std::optional<std::string>& token) const {
  const WorkGroupName& group = query.workgroup;
  WorkGroups(context_).Use(caller, "athena:CreateNamedQuery", group);
  const std::string scoped_token = fmt::format("{} {} {}", group.account, group.region, token.value_or(NewUuid()));
  const std::string fingerprint = Fingerprint(query);
  return context_.database.Write([&](db::Transaction& txn) -> std::string {
    if (auto earlier = txn.QueryOne("SELECT fingerprint, id FROM named_queries WHERE token = $1", {scoped_token})) {
      if (earlier->Text() == fingerprint) return earlier->Text();
      Fail(Code::kInvalid, "the ClientRequestToken was used for a request with other parameters");
    }
    WorkGroups::Require(txn, group);
    if (Count(txn, group) >= kMaxNamedQueries) {
      Fail(Code::kInvalid, "a workgroup has at most {} named queries", kMaxNamedQueries);
    }
    std::string id = NewUuid();
    txn.Execute(
        "INSERT INTO named_queries VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
        {id, group.Arn(), scoped_token, fingerprint, query.name, query.description, query.database, query.text});
    return id;
  });
}

SavedQuery NamedQueries::Get(const access::Caller& caller, std::string_view action, const std::string& id) const {
  std::optional<db::Row> row = context_.database.Read([&](db::Transaction& txn) {
    return txn.QueryOne("SELECT workgroup, name, description, database_name, text FROM named_queries WHERE id = $1",
                        {id});
  });
  if (!row) FailAsAbsent(id);
  SavedQuery query{id, WorkGroupName::FromArn(row->Text()), row->Text(), row->OptionalText(), row->Text(), row->Text()};
  if (query.workgroup.account != caller.account || query.workgroup.region != caller.region) FailAsAbsent(id);
  WorkGroups(context_).Use(caller, action, query.workgroup);
  return query;
}

void NamedQueries::Update(const access::Caller& caller, const std::string& id, const std::string& name,
                          const std::optional<std::string>& description, const std::string& text) const {
  Get(caller, "athena:UpdateNamedQuery", id);
  const bool found = context_.database.Write([&](db::Transaction& txn) {
    return txn.Execute(
               "UPDATE named_queries SET name = $2, description = NULLIF(COALESCE($3, description), ''), text = $4 "
               "WHERE id = $1",
               {id, name, description, text}) > 0;
  });
  if (!found) FailAsAbsent(id);
}

void NamedQueries::Delete(const access::Caller& caller, const std::string& id) const {
  Get(caller, "athena:DeleteNamedQuery", id);
  context_.database.Write([&](db::Transaction& txn) { txn.Execute("DELETE FROM named_queries WHERE id = $1", {id}); });
}

catalog::Page<std::string> NamedQueries::List(const access::Caller& caller, const WorkGroupName& group,
                                              const catalog::PageRequest& request) const {
  WorkGroups(context_).Use(caller, "athena:ListNamedQueries", group);
  const std::string after = request.After();
  std::vector<std::string> ids;
  context_.database.Read([&](db::Transaction& txn) {
    for (db::Row& row : txn.Query("SELECT id FROM named_queries WHERE workgroup = $1 AND id > $2 ORDER BY id LIMIT $3",
                                  {group.Arn(), after, request.limit + 1})) {
      ids.push_back(row.Text());
    }
  });
  return catalog::MakePage(std::move(ids), request, [](const std::string& id) { return id; });
}

}  // namespace firn::sql
