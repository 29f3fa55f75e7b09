#include "ingest/overview.h"

#include <algorithm>

#include "ingest/firehose/destination.h"
#include "ingest/firehose/stream_rows.h"
#include "ingest/integrations/ownership.h"

namespace firn::ingest {
namespace {

Millis Age(const Context& context, std::optional<Instant> since) {
  return since ? std::max(context.Now() - *since, Millis(0)) : Millis(0);
}

Overview Survey(const Context& context, db::Transaction& txn, const Integration& integration) {
  Overview one{.arn = integration.arn,
               .name = integration.name,
               .status = integration.status,
               .source = integration.source_arn,
               .role = FindResourceProperty(txn, integration.target_arn).value_or(ResourceProperty()).target_role,
               .error = integration.error,
               .totals = total_rows::Of(txn, integration.arn)};
  for (const TablePair& pair : ownership::List(txn, integration.target_arn)) {
    if (pair.owner != integration.arn) continue;
    one.tables.emplace_back(integration.Database()).name = pair.TargetName();
  }
  // Among several nodes, only the one that runs it sees changes wait.
  const int64_t since_ms = context.database().membership().shared() ? 0 : context.meters.BehindSinceMs(one.arn);
  one.lag = Age(context, since_ms == 0 ? one.totals.failing_since : FromEpochMillis(since_ms));
  return one;
}

Overview Survey(const Context& context, db::Transaction& txn, const firehose::Stream& stream) {
  const auto destination = firehose::Destination::Parse(stream.destination, stream.arn);
  Overview one{.arn = stream.arn,
               .name = stream.Name(),
               .status = std::string(stream.failure ? status::kNeedsAttention : status::kActive),
               .role = destination.role,
               .error = stream.failure,
               .totals = total_rows::Of(txn, stream.arn)};
  for (const auto& table : destination.tables) one.tables.push_back({destination.catalog, table.database, table.name});
  if (const auto oldest = firehose::stream_rows::OldestBatch(txn, stream.id))
    one.lag = Age(context, oldest->arrived_at);
  return one;
}

}  // namespace

std::vector<Overview> OverviewOfIntegrations(const Ingestion& ingestion, const access::Caller& caller) {
  const std::vector<Described> described = ingestion.integrations.Describe(caller, "glue:DescribeIntegrations", {});
  std::vector<Overview> all;
  ingestion.context.database().Read([&](db::Transaction& txn) {
    for (const Described& one : described) all.push_back(Survey(ingestion.context, txn, one.integration));
  });
  return all;
}

std::vector<Overview> OverviewOfStreams(const Ingestion& ingestion, const access::Caller& caller) {
  std::vector<firehose::Stream> streams = ingestion.streams.List(caller);
  const access::Authorizer& authorizer = ingestion.context.catalog.context.authorizer;
  std::erase_if(streams, [&](const firehose::Stream& stream) {
    return !authorizer.Decide(caller, "firehose:DescribeDeliveryStream", {stream.arn, caller.account}).allowed();
  });
  std::vector<Overview> all;
  ingestion.context.database().Read([&](db::Transaction& txn) {
    for (const firehose::Stream& stream : streams) all.push_back(Survey(ingestion.context, txn, stream));
  });
  return all;
}

}  // namespace firn::ingest
