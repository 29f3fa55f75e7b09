#include "ingest/postgres/first_copy.h"

namespace firn::ingest::postgres {
namespace {

// COPY's text form. `plain` must have room for the line, so that the tuple's views stay valid.
void ParseLine(std::string_view line, std::string& plain, Tuple& tuple) {
  constexpr std::string_view kEscapes = "bfnrtv";
  constexpr std::string_view kEscaped = "\b\f\n\r\t\v";
  for (Datum& datum : tuple) {
    const auto [field, rest] = SplitOnce(line, '\t');
    line = rest;
    datum = {field == "\\N" ? Datum::Kind::kNull : Datum::Kind::kText, field};
    if (datum.kind == Datum::Kind::kNull || field.find('\\') == std::string_view::npos) continue;
    const size_t start = plain.size();
    for (size_t i = 0; i < field.size(); ++i) {
      const bool is_escape = field[i] == '\\' && i + 1 < field.size();
      const size_t known = is_escape ? kEscapes.find(field[++i]) : std::string_view::npos;
      plain += known == std::string_view::npos ? field[i] : kEscaped[known];
    }
    datum.text = std::string_view(plain).substr(start);
  }
}

}  // namespace

void CopyRows(Session& session, const Table& table, TargetTable& target) {
  session.Run(fmt::format("LOCK TABLE {} IN ACCESS SHARE MODE", table.Quoted()));
  // pg_class is as of the snapshot, and pg_relation_filenode as of now.
  const Session::Rows rewritten = session.Run(fmt::format(
      "SELECT 1 FROM pg_class WHERE oid = ANY ({0}::oid || ARRAY(SELECT relid::oid FROM pg_partition_tree({0}))) "
      "AND relkind = 'r' AND relfilenode IS DISTINCT FROM pg_relation_filenode(oid)",
      table.oid));
  if (!rewritten.empty()) throw Reload(table.SourceName() + " was written anew as the copy began");

  std::vector<std::string> names;
  std::vector<std::string> quoted;
  for (const Column& column : table.columns) {
    names.push_back(column.name);
    quoted.push_back(QuoteName(column.name));
  }
  target.Expect(names);
  session.Run(fmt::format("COPY (SELECT {} FROM {} {}) TO STDOUT", Join(quoted, ", "),
                          table.partitions.empty() ? "ONLY" : "", table.Quoted()));
  Tuple tuple(names.size());
  std::string plain;
  while (const std::optional<std::string_view> line = session.Receive(Millis(100))) {
    if (line->empty()) continue;
    plain.clear();
    plain.reserve(line->size());
    ParseLine(line->substr(0, line->size() - 1), plain, tuple);
    target.Append(tuple);
  }
}

}  // namespace firn::ingest::postgres
