#include "sql/expressions/function_table.h"

#include <map>
#include <string>
#include <utility>

#include "platform/base/text.h"
#include "sql/expressions/core_hooks.h"
#include "sql/expressions/typer.h"

namespace firn::sql {

// Made by cmake/function_table.cmake.
const char* FunctionTableText();

namespace {

using Table = std::map<std::string, std::vector<Overload>, std::less<>>;

std::vector<std::string> EntriesOf(std::string_view text) {
  std::vector<std::string> entries;
  for (const std::string_view line : Split(text, '\n')) {
    const std::string_view content = Trim(line);
    if (content.empty() || content.starts_with("--")) continue;
    if (!line.starts_with(' ')) entries.emplace_back();
    entries.back().append(content).append(" ");
  }
  return entries;
}

void Add(std::string_view entry, Table& table) {
  Overload overload;
  if (ConsumePrefix(entry, "volatile ")) overload.kind = Overload::Kind::kVolatile;
  if (ConsumePrefix(entry, "aggregate ")) overload.kind = Overload::Kind::kAggregate;
  if (ConsumePrefix(entry, "window ")) overload.kind = Overload::Kind::kWindow;
  const std::string_view names = SplitOnce(entry, '(').first;
  entry.remove_prefix(names.size());
  overload.signature = Signature::Parse(entry);
  entry = Trim(entry);
  if (!ConsumePrefix(entry, "= ")) Fail(Code::kInternal, "the function table has no body for {}", names);
  if (ConsumePrefix(entry, "hook ")) {
    overload.hook = FindCoreHook(entry) != nullptr ? FindCoreHook(entry) : FindHook(entry);
    if (overload.hook == nullptr) Fail(Code::kInternal, "the function table names an unknown hook, {}", entry);
  }
  overload.text = entry;
  for (const std::string_view name : Split(names, '|')) table[std::string(Trim(name))].push_back(overload);
}

Table ReadTable() {
  Table table;
  for (const std::string& entry : EntriesOf(FunctionTableText())) Add(entry, table);
  return table;
}

}  // namespace

const std::vector<Overload>& OverloadsOf(std::string_view name) {
  static const Table table = ReadTable();
  static const std::vector<Overload> none;
  const auto found = table.find(name);
  return found == table.end() ? none : found->second;
}

bool IsAggregate(std::string_view function) {
  const std::vector<Overload>& overloads = OverloadsOf(function);
  return !overloads.empty() && overloads[0].kind == Overload::Kind::kAggregate;
}

}  // namespace firn::sql
