#include "sql/queries/translation.h"

#include "platform/base/text.h"
#include "sql/expressions/expression_typer.h"
#include "sql/syntax/parser.h"
#include "sql/types/forms.h"

namespace firn::sql::queries {
namespace {

constexpr size_t kMaxUnits = 128 << 20;
constexpr size_t kUnitsPerType = 512;
constexpr int kMaxDepth = 3 * kMaxTreeDepth;
constexpr size_t kMaxEvaluations = 100;
constexpr size_t kMaxExaminedComparisons = 100'000;

// Stands on both sides of a table's number. Quoted text holds no control character, so users cannot forge it.
constexpr char kHole = '\x01';

}  // namespace

std::string Define(std::string_view sql, const Column& column) { return fmt::format("{} AS {}", sql, column.sql); }

std::string Translation::NewName(char letter) { return fmt::format("{}{}", letter, ++names_); }

Column& Translation::NewColumn(Type type, Position at) {
  Spend(kUnitsPerType * CountTypes(type, at), at);
  type.field.clear();
  return columns_.emplace_back(Column{NewName('v'), std::move(type)});
}

Column& Translation::CopyOf(Column& column, const Type& type, Position at) {
  Spend(column.origins.size() * sizeof(Origin), at);
  Column& copy = NewColumn(type, at);
  copy.inputs = {&column};
  copy.InheritOrigins(column);
  return copy;
}

std::string Translation::AsSource(std::string_view select) { return fmt::format("({}) AS {}", select, NewName('t')); }

std::string Translation::OneRow() { return AsSource("SELECT true AS " + NewName('v')); }

std::string Translation::Extend(std::string_view from, const std::vector<std::string>& definitions) {
  if (definitions.empty()) return std::string(from);
  return AsSource(fmt::format("SELECT *, {} FROM {}", Join(definitions, ", "), from));
}

Rows Translation::Read(const Name& name, Relation table) {
  Rows rows{AsSource(fmt::format("{0}{1}{0}", kHole, tables_.size()))};
  Sieve& sieve = NewSieve();
  rows.prunable = {{&sieve}};
  Table& read = tables_.emplace_back(Table{name, std::move(table), {}, &sieve});
  for (const RelationColumn& stored : read.relation.columns) {
    Column& column = NewColumn(stored.type, name.at);
    if (stored.field) column.origins = {{&sieve, &*stored.field}};
    read.columns.push_back(&column);
    rows.fields.emplace_back(stored.name, column).hidden = stored.hidden;
    rows.fields.back().qualifier = name.parts;
  }
  return rows;
}

Translated Translation::Finish(std::string_view select) const {
  const std::vector<std::string_view> parts = Split(select, kHole);
  Translated result{.pieces = {std::string(parts.front())}};
  for (size_t part = 1; part + 1 < parts.size(); part += 2) {
    const Table& table = tables_.at(ParseInteger<size_t>(parts[part]).value());
    TableRead read{table.name, table.relation.handle, {}, table.sieve->Filter(), table.sieve->exact.value_or(false)};
    std::vector<std::string> used;
    std::vector<std::string> items;
    for (size_t i = 0; i < table.columns.size(); ++i) {
      const Column& column = *table.columns[i];
      if (column.used) {
        read.columns.push_back(i);
        used.push_back(column.sql);
      }
      // An unused column may still be passed on by a *, to no end.
      items.push_back(column.used ? column.sql : Define(NullOf(column.type).sql, column));
    }
    result.pieces.back() += fmt::format("SELECT {} FROM (", items.empty() ? "true" : Join(items, ", "));
    result.pieces.push_back(fmt::format(") AS r({}){}", used.empty() ? "unused" : Join(used, ", "), parts[part + 1]));
    result.reads.push_back(std::move(read));
  }
  return result;
}

std::optional<std::optional<std::string>> Translation::TryEvaluate(const std::string& select) {
  if (const auto known = evaluated_.find(select); known != evaluated_.end()) return known->second;
  if (!context_.evaluate || evaluated_.size() == kMaxEvaluations) return std::nullopt;
  auto& answer = evaluated_[select];
  try {
    answer.emplace(context_.evaluate(select));
  } catch (const Error& error) {
    // The query itself fails if it ever comes to this expression.
    if (error.code() != Code::kInvalid) throw;
  }
  return answer;
}

bool Translation::MayExamine(size_t comparisons) {
  examined_ += comparisons;
  return examined_ <= kMaxExaminedComparisons;
}

void Translation::Spend(size_t units, Position at) {
  spent_ += units;
  if (spent_ > kMaxUnits) {
    Refuse("QUERY_TEXT_TOO_LARGE", at, "with its views and stars expanded, the query exceeds {} MiB", kMaxUnits >> 20);
  }
}

Translation::Descent::Descent(Translation& translation, int levels, Position at)
    : translation_(translation), levels_(levels) {
  if (translation.depth_ + levels > kMaxDepth) {
    Refuse("QUERY_TEXT_TOO_LARGE", at, "with its views, the query is nested more than {} levels deep", kMaxDepth);
  }
  translation.depth_ += levels;
}

}  // namespace firn::sql::queries
