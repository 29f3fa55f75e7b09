#include "sql/executions/output_files.h"

#include "catalog/catalog.h"

namespace firn::sql {
namespace {

using AppendRow = void (*)(const std::vector<Cell>&, std::string&);

// Every value is quoted, so NULL differs from the empty string.
void AppendCsv(const std::vector<Cell>& row, std::string& out) {
  for (const Cell& cell : row) {
    if (&cell != row.data()) out += ',';
    if (!cell) continue;
    out += '"';
    for (const char c : *cell) out.append(c == '"' ? 2 : 1, c);
    out += '"';
  }
  out += '\n';
}

void AppendPlain(const std::vector<Cell>& row, std::string& out) {
  for (const Cell& cell : row) {
    if (&cell != row.data()) out += '\t';
    out += cell.value_or("");
  }
  out += '\n';
}

class Lines final : public Source {
 public:
  Lines(std::string first, ResultReader rows, AppendRow append, const std::function<void()>& check)
      : pending_(std::move(first)), rows_(std::move(rows)), append_(append), check_(check) {}

  size_t Read(std::span<char> into) override {
    check_();
    if (taken_ == pending_.size()) {
      pending_.clear();
      taken_ = 0;
      while (pending_.size() < into.size() && !rows_.AtEnd()) append_(rows_.Next(), pending_);
    }
    const size_t count = pending_.copy(into.data(), into.size(), taken_);
    taken_ += count;
    return count;
  }

 private:
  std::string pending_;
  size_t taken_ = 0;
  ResultReader rows_;
  AppendRow append_;
  const std::function<void()>& check_;
};

bool IsCsv(const Execution& execution) { return execution.type == "DML" && execution.subtype != "EXPLAIN"; }

std::string Header(const Execution& execution) {
  if (execution.columns.empty() || !(IsCsv(execution) || execution.HasHeader())) return "";
  std::vector<Cell> names;
  names.reserve(execution.columns.size());
  for (const ColumnInfo& column : execution.columns) names.emplace_back(column.name);
  std::string line;
  (IsCsv(execution) ? AppendCsv : AppendPlain)(names, line);
  return line;
}

}  // namespace

objects::ObjectPath ParseOutputLocation(const std::string& location) {
  const std::optional<objects::ObjectPath> path = objects::ObjectPath::FromUri(location);
  if (!path || !location.starts_with("s3://") || path->bucket.empty()) {
    Fail(Code::kInvalid, "the OutputLocation \"{}\" is not of the form s3://BUCKET/FOLDER/", Excerpt(location));
  }
  return *path;
}

void PlanOutput(catalog::Catalog& catalog, const access::Caller& caller, Execution& execution) {
  OutputSettings& output = execution.output;
  if (!output.location) return;
  objects::ObjectPath path = ParseOutputLocation(*output.location);
  if (!path.key.empty() && !path.key.ends_with('/')) path.key += '/';
  path.key += execution.id;
  try {
    objects::CheckKey(path.key + "-manifest.csv");
    path.key += IsCsv(execution) ? ".csv" : ".txt";
    const catalog::ResolvedBucket bucket = catalog.resolver.Resolve(caller, path, catalog::ObjectUse::kWrite);
    if (bucket.table) Fail(Code::kInvalid, "{} is a table's warehouse", path.bucket);
    if (output.expected_owner.value_or(bucket.account) != bucket.account) {
      Fail(Code::kAccessDenied, "the owner of {} is not the ExpectedBucketOwner", path.bucket);
    }
  } catch (const Error& error) {
    throw error.Within("cannot use the OutputLocation");
  }
  output.location = path.Uri();
}

void WriteOutput(catalog::Catalog& catalog, const access::Caller& caller, ResultReader rows, Execution& execution,
                 const std::function<void()>& check) {
  if (!execution.output.location) return;
  const auto put = [&](const std::string& location, Source&& content) {
    catalog.objects.Put(caller, ParseOutputLocation(location), {}, [&](objects::Draft& draft) {
      draft.Append(content);
      draft.Seal();
    });
  };
  const std::string& location = *execution.output.location;
  if (!execution.update_count) {
    put(location, Lines(Header(execution), std::move(rows), IsCsv(execution) ? AppendCsv : AppendPlain, check));
    return;
  }
  put(location, TextSource(Header(execution)));
  const std::string manifest = location.substr(0, location.rfind('.')) + "-manifest.csv";
  put(manifest, Lines("", std::move(rows), AppendPlain, check));
  execution.manifest_location = manifest;
}

}  // namespace firn::sql
