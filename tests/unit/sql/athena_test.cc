#include "access/sessions/keyring.h"
#include "api/athena/service.h"
#include "maintenance/maintenance.h"
#include "platform/aws/signer.h"
#include "platform/base/digest.h"
#include "sql/engine/engine.h"
#include "sql/executions/executions.h"
#include "sql/statements/statements.h"
#include "support/catalog_rig.h"

namespace firn::sql {
namespace {

using namespace std::chrono_literals;
using Fault = testing::FaultyDatabase::Fault;

// What clients cannot bring about: denied actions, the passing of days and a failing database. No statement here needs
// a worker.
class AthenaTest : public ::testing::Test, protected testing::CatalogRig {
 protected:
  JsonDocument Call(const std::string& operation, const std::string& body) {
    TextSource source(body);
    http::Request request{.method = "POST", .path = "/", .content_length = body.size(), .body = &source};
    request.headers.Add("host", "localhost");
    request.headers.Add("x-amz-target", "AmazonAthena." + operation);
    signer.Sign(request, "athena", Sha256Hex(body), clock.Now());
    api::Trace trace;
    return JsonDocument(service.Handle(request, trace).body.Flatten());
  }

  Execution Run(const std::string& query) {
    const std::string id = executions.Start(caller, {primary, query, "s3tablescatalog/lake"});
    while (true) {
      if (Execution execution = executions.Poll(caller, id); execution.ended_at) return execution;
    }
  }

  const aws::Signer signer{.credentials = {"AKIATEST", "secret"}, .region = bucket.region};
  const access::Caller caller{.account = root.account, .arn = root.arn, .region = bucket.region};
  const WorkGroupName primary{root.account, bucket.region, "primary"};
  maintenance::Maintenance maintenance{*catalog, {.automatic = false}};
  Engine engine{*catalog, {.scratch = folder.path() + "/scratch"}};
  const Services services{*catalog, maintenance, engine};
  Metrics metrics;
  Executions executions{services, {.folder = folder.path() + "/results"}, metrics};
  const access::Vault vault{std::string(access::Vault::kKeyBytes, 'k')};
  const access::Keyring keyring{signer.credentials, database, vault, clock};
  const access::Authenticator authenticator{keyring, clock};
  api::Reception reception{authenticator};
  api::athena::Service service{*catalog, executions, reception};
};

TEST_F(AthenaTest, EachOperationAsksForItsAction) {
  Create("t");
  const std::string team = "arn:aws:athena:eu-west-1:123456789012:workgroup/team";
  const std::string lake = "arn:aws:athena:eu-west-1:123456789012:datacatalog/s3tablescatalog/lake";
  const std::string execution = fmt::format(R"("QueryExecutionId": "{}")", Run("SHOW DATABASES").id);
  const std::string in_team = R"("WorkGroup": "team")";
  const std::string statement = in_team + R"(, "StatementName": "p")";
  const std::string resource = fmt::format(R"("ResourceARN": "{}")", team);
  const std::string in_lake = R"("CatalogName": "s3tablescatalog/lake")";
  const std::string in_shop = in_lake + R"(, "DatabaseName": "shop")";
  const std::vector<std::array<std::string, 3>> steps = {
      {"CreateWorkGroup", team, R"("Name": "team")"},
      {"GetWorkGroup", team, in_team},
      {"UpdateWorkGroup", team, in_team},
      {"ListWorkGroups", "*", ""},
      {"ListEngineVersions", "*", ""},
      {"TagResource", team, resource + R"(, "Tags": [{"Key": "k"}])"},
      {"ListTagsForResource", team, resource},
      {"UntagResource", team, resource + R"(, "TagKeys": ["k"])"},
      {"CreatePreparedStatement", team, statement + R"(, "QueryStatement": "SELECT 1")"},
      {"UpdatePreparedStatement", team, statement + R"(, "QueryStatement": "SELECT 2")"},
      {"GetPreparedStatement", team, statement},
      {"BatchGetPreparedStatement", team, in_team + R"(, "PreparedStatementNames": ["p"])"},
      {"ListPreparedStatements", team, in_team},
      {"DeletePreparedStatement", team, statement},
      {"ListQueryExecutions", team, in_team},
      {"DeleteWorkGroup", team, in_team},
      {"GetQueryExecution", primary.Arn(), execution},
      {"GetQueryResults", primary.Arn(), execution},
      {"GetQueryRuntimeStatistics", primary.Arn(), execution},
      {"StopQueryExecution", primary.Arn(), execution},
      {"ListDataCatalogs", "*", ""},
      {"GetDataCatalog", lake, R"("Name": "s3tablescatalog/lake")"},
      {"ListDatabases", lake, in_lake},
      {"GetDatabase", lake, in_shop},
      {"ListTableMetadata", lake, in_shop},
      {"GetTableMetadata", lake, in_shop + R"(, "TableName": "t")"},
      {"StartQueryExecution", primary.Arn(), R"("QueryString": "SHOW DATABASES")"},
  };
  for (const auto& step : steps) {
    const std::string action = "athena:" + step[0];
    authorizer.denied = action;
    authorizer.asked.clear();
    EXPECT_FAILS(Call(step[0], "{" + step[2] + "}"), kAccessDenied, action);
    EXPECT_EQ(authorizer.asked[action], step[1]) << action;
    authorizer.denied.clear();
    Call(step[0], "{" + step[2] + "}");
  }
}

TEST_F(AthenaTest, ABatchLeavesOutWhatIsDenied) {
  const std::string body = fmt::format(R"({{"QueryExecutionIds": ["{}"]}})", Run("SHOW DATABASES").id);
  authorizer.denied = "athena:BatchGetQueryExecution";
  const JsonDocument reply = Call("BatchGetQueryExecution", body);
  EXPECT_TRUE(reply.root().ItemsOf("QueryExecutions").empty());
  EXPECT_EQ(reply.root().ItemsOf("UnprocessedQueryExecutionIds").size(), 1);
}

TEST_F(AthenaTest, AStatementThatCannotBeRecordedDoesNotRun) {
  database.FailNextWrite(Fault::kFull);
  const Execution execution = Run("CREATE DATABASE other");
  EXPECT_EQ(execution.state, ExecutionState::kFailed);
  EXPECT_TRUE(execution.retryable);
  EXPECT_FAILS(catalog->namespaces.Get(root, bucket, "other"), kNoSuchNamespace, "other");
}

TEST_F(AthenaTest, AResultExpiresBeforeItsRecord) {
  const Execution execution = Run("SHOW DATABASES");
  EXPECT_EQ(executions.OpenResult(execution, {}).Next().at(0), "shop");
  clock.Advance(24h);
  EXPECT_FAILS(executions.OpenResult(execution, {}), kInvalid, "no longer stored");
}

TEST_F(AthenaTest, HistoryKeepsTheTokensOfWritesHoweverManyQueriesFollow) {
  History history(catalog->context, folder.path() + "/other", {.reading_records = 2});
  const auto record = [&](const std::string& id, bool writes) {
    clock.Advance(1s);
    Execution execution{.id = id, .workgroup = primary, .token = id, .writes = writes, .submitted_at = clock.Now()};
    history.Add(execution);
    history.results().folder().Replace(id, "rows");
    execution.result_bytes = 4;
    execution.tables_read = {"orders"};
    execution.End(ExecutionState::kSucceeded, clock.Now());
    history.Update(execution);
  };
  const auto after = [&](Millis time) {
    clock.Advance(time);
    history.Flush();
    history.Sweep();
    return Join(history.List(primary, {}).items, " ");
  };
  for (const char* id : {"write", "a", "b", "c"}) record(id, id == std::string_view("write"));

  EXPECT_EQ(after(0s), "c b write");
  EXPECT_EQ(history.CountResultsFrom("orders"), 3);
  EXPECT_EQ(history.results().folder().Entries().size(), 3);
  EXPECT_EQ(after(24h), "c b write");
  EXPECT_EQ(history.CountResultsFrom("orders"), 0);
  EXPECT_TRUE(history.results().folder().Entries().empty());
  EXPECT_TRUE(history.FindByToken("write"));
  EXPECT_EQ(after(44 * 24h), "");
}

}  // namespace
}  // namespace firn::sql
