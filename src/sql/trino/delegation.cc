#include "sql/trino/delegation.h"

#include "sql/syntax/lexer.h"

namespace firn::sql::trino {
namespace {

class NoResult final : public ResultSink {
 public:
  void Begin(const std::vector<OutputColumn>& /*columns*/) override {}
  void Write(const iceberg::Batch& /*rows*/) override {}
};

std::string Quoted(std::string_view name) {
  std::string quoted = "\"";
  for (const char letter : name) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + "\"";
}

// Each table gets its whole name, and Trino is given no default. So it can read no table but those that were checked.
// Comments go, as two readers could differ on where one ends.
std::optional<std::string> WithTrinosNames(const Binding& binding, const std::vector<Mention>& mentions,
                                           std::string_view text) {
  std::map<std::pair<int, int>, const catalog::TableName*> tables;
  for (const Mention& mention : mentions) tables[{mention.at.line, mention.at.column}] = &mention.table;
  const std::vector<Token> tokens = Tokenize(text);
  std::string renamed;
  Position written{1, 1};
  for (auto token = tokens.begin(); token->kind != Token::Kind::kEnd && token->key != ";"; ++token) {
    // Lines are kept for the positions in Trino's errors.
    renamed.append(static_cast<size_t>(token->at.line - std::exchange(written, token->at).line), '\n');
    if (token != tokens.begin() && std::prev(token)->end < token->begin) renamed += ' ';
    const auto found = tables.extract({token->at.line, token->at.column});
    if (!found) {
      renamed += text.substr(token->begin, token->end - token->begin);
      continue;
    }
    const catalog::TableName& table = *found.mapped();
    while (std::next(token)->key == "." && std::next(token, 2)->kind != Token::Kind::kEnd) std::advance(token, 2);
    const auto catalog = binding.catalogs.find(table.bucket.Arn());
    const bool is_nested = table.space.find('.') != std::string::npos;
    if (catalog == binding.catalogs.end() || is_nested || !EqualsIgnoringCase(token->text, table.name))
      return std::nullopt;
    renamed += fmt::format(" {}.{}.{} ", Quoted(catalog->second), Quoted(table.space), Quoted(table.name));
  }
  return tables.empty() ? std::optional(std::move(renamed)) : std::nullopt;
}

}  // namespace

std::optional<Delegation> Delegate(const Binding& binding, const Services& services, const Session& session,
                                   const Statement& statement, const std::string& text) {
  const auto& body = statement.body;
  const bool writes = std::holds_alternative<Insert>(body) || std::holds_alternative<Update>(body) ||
                      std::holds_alternative<Delete>(body) || std::holds_alternative<Merge>(body);
  if ((!writes && !std::holds_alternative<Query>(body)) || statement.parameter_count > 0) return std::nullopt;
  Session rehearsal = session;
  rehearsal.rehearses = true;
  NoResult nowhere;
  Report report = Run(services, rehearsal, statement, nowhere);
  if (!report.is_plain || report.mentions.empty()) return std::nullopt;
  std::optional<std::string> renamed = WithTrinosNames(binding, report.mentions, text);
  if (!renamed) return std::nullopt;
  return Delegation{std::move(*renamed), writes, std::move(report)};
}

}  // namespace firn::sql::trino
