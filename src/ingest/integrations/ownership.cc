#include "ingest/integrations/ownership.h"

#include <algorithm>

#include "catalog/default_catalog.h"
#include "platform/base/error.h"

namespace firn::ingest {

std::string TablePair::TargetName() const {
  if (settings && settings->target_name) return AsciiLower(*settings->target_name);
  std::string plain = AsciiLower(name);
  std::ranges::replace_if(plain, [](char c) { return !HasOnly({&c, 1}, "abcdefghijklmnopqrstuvwxyz0123456789"); }, '_');
  return plain;
}

namespace ownership {
namespace {

std::vector<TablePair> Select(db::Transaction& txn, std::string_view condition, db::Parameters parameters) {
  constexpr std::string_view kSelect =
      "SELECT resource, name, settings, owner, target_id FROM integration_tables WHERE ";
  std::vector<TablePair> pairs;
  for (db::Row& row : txn.Query(std::string(kSelect).append(condition), parameters)) {
    TablePair& pair = pairs.emplace_back(row.Text());
    pair.name = row.Text();
    if (const auto text = row.OptionalText()) {
      const JsonDocument document(*text);
      pair.settings = TableSettings::Read(document.root());
    }
    pair.owner = row.OptionalText();
    if (const auto id = row.OptionalText()) pair.target_id = catalog::TableId(*id);
  }
  return pairs;
}

void DeleteIfBare(db::Transaction& txn, const std::string& resource, const std::string& name) {
  txn.Execute("DELETE FROM integration_tables WHERE resource = $1 AND name = $2 AND settings IS NULL AND owner IS NULL",
              {resource, name});
}

void ClaimOne(db::Transaction& txn, const Integration& integration, const std::string& name) {
  const TablePair pair = Find(txn, integration.target_arn, name).value_or(TablePair{integration.target_arn, name});
  if (pair.owner == integration.arn) return;
  if (pair.owner) {
    Fail(Code::kAlreadyExists, "the source table {} in the target {} is already owned by the integration {}", name,
         pair.resource, *pair.owner);
  }
  catalog::TableName table = integration.Database();
  table.name = pair.TargetName();
  try {
    catalog::CheckTableName(table.bucket, table.name);
  } catch (const Error& error) {
    throw error.Within(fmt::format("the source table {} needs a TargetTableName", name));
  }
  const std::string target = catalog::GlueArn(table);
  for (const TablePair& rival : Select(txn, "target = $1", {target})) {
    Fail(Code::kAlreadyExists, "the source table {} would fill {}, as {} of the integration {} does", name,
         table.ToString(), rival.name, rival.owner.value());
  }
  txn.Execute(
      "INSERT INTO integration_tables (resource, name, owner, target) VALUES ($1, $2, $3, $4) "
      "ON CONFLICT (resource, name) DO UPDATE SET owner = $3, target = $4",
      {pair.resource, name, integration.arn, target});
}

}  // namespace

std::optional<TablePair> Find(db::Transaction& txn, const std::string& resource, const std::string& name) {
  std::vector<TablePair> pairs = Select(txn, "resource = $1 AND name = $2", {resource, name});
  return pairs.empty() ? std::nullopt : std::optional(std::move(pairs.front()));
}

std::vector<TablePair> List(db::Transaction& txn, const std::string& scope) {
  return Select(txn, "resource >= $1 AND resource < $2 ORDER BY resource, name", {scope, scope + "~"});
}

void SetSettings(db::Transaction& txn, const std::string& resource, const std::string& name,
                 const std::optional<TableSettings>& settings) {
  std::optional<std::string> text;
  if (settings) {
    JsonWriter out;
    settings->Write(out.BeginObject());
    text = out.EndObject().TakeText();
  }
  txn.Execute(
      "INSERT INTO integration_tables (resource, name, settings) VALUES ($1, $2, $3) "
      "ON CONFLICT (resource, name) DO UPDATE SET settings = $3",
      {resource, name, text});
  DeleteIfBare(txn, resource, name);
}

void Claim(db::Transaction& txn, const Integration& integration, const std::vector<std::string>& tables) {
  for (const TablePair& pair : Select(txn, "owner = $1", {integration.arn})) {
    if (std::ranges::count(tables, pair.name) > 0) continue;
    txn.Execute(
        "UPDATE integration_tables SET owner = NULL, target = NULL, target_id = NULL WHERE resource = $1 AND name = $2",
        {pair.resource, pair.name});
    DeleteIfBare(txn, pair.resource, pair.name);
  }
  for (const std::string& name : tables) ClaimOne(txn, integration, name);
}

void SetTargetId(db::Transaction& txn, const TablePair& pair, const catalog::TableId& id) {
  txn.Execute("UPDATE integration_tables SET target_id = $3 WHERE resource = $1 AND name = $2",
              {pair.resource, pair.name, id});
}

}  // namespace ownership
}  // namespace firn::ingest
