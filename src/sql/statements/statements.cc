#include "sql/statements/statements.h"

#include "platform/base/log.h"
#include "sql/statements/handlers.h"
#include "sql/syntax/parser.h"

namespace firn::sql {
namespace statements {
namespace {

template <typename... Bodies>
bool IsAnyOf(const Statement& statement) {
  return (std::holds_alternative<Bodies>(statement.body) || ...);
}

void Dispatch(Context& context, const Statement& statement);

std::string PreparedText(const Context& context, const Identifier& name) {
  std::optional<std::string> text = context.session.workspace.FindPrepared(name.text);
  if (!text) Refuse("NOT_FOUND", name.at, "Prepared statement not found: {}", Excerpt(name.text));
  return std::move(*text);
}

void CheckParameterCount(const Context& context, const Statement& statement) {
  if (std::ssize(context.parameters) == statement.parameter_count) return;
  Refuse("INVALID_PARAMETER_USAGE", statement.at, "Incorrect number of parameters: expected {} but found {}",
         statement.parameter_count, context.parameters.size());
}

// Athena's ExecutionParameters may stand in for USING.
Statement Unfold(Context& context, const Execute& execute) {
  Statement prepared = ParseStatement(PreparedText(context, execute.name));
  if (IsAnyOf<Prepare, Execute, Deallocate>(prepared)) {
    Refuse("NOT_SUPPORTED", execute.name.at, "A prepared statement cannot be PREPARE, EXECUTE or DEALLOCATE");
  }
  if (!execute.parameters.empty()) {
    if (!context.parameters.empty()) {
      Refuse("INVALID_PARAMETER_USAGE", execute.name.at, "Give either USING or ExecutionParameters, not both");
    }
    context.parameters = execute.parameters;
  }
  CheckParameterCount(context, prepared);
  return prepared;
}

void Run(Context& context, const Prepare& prepare) {
  context.session.workspace.Prepare(prepare.name.text, prepare.text);
}

void Run(Context& context, const Deallocate& deallocate) {
  if (context.session.workspace.Deallocate(deallocate.name.text)) return;
  Refuse("NOT_FOUND", deallocate.name.at, "Prepared statement not found: {}", Excerpt(deallocate.name.text));
}

void Run(Context& context, const Execute& execute) {
  const Statement prepared = Unfold(context, execute);
  context.report.kind = KindOf(prepared);
  Dispatch(context, prepared);
}

void Run(Context& context, const Explain& explain) {
  const auto* execute = std::get_if<Execute>(&explain.statement->body);
  const Statement inner = execute != nullptr ? Unfold(context, *execute) : *explain.statement;
  if (explain.type == "io" || explain.type == "validate" || (!explain.format.empty() && explain.format != "text")) {
    Refuse("NOT_SUPPORTED", inner.at, "EXPLAIN has only the types LOGICAL and DISTRIBUTED, and the format TEXT");
  }
  if (explain.analyze) {
    if (!IsAnyOf<Query>(inner)) Refuse("NOT_SUPPORTED", inner.at, "EXPLAIN ANALYZE takes only a query");
    return Analyze(context, std::get<Query>(inner.body));
  }
  if (!IsAnyOf<Query, Insert, Update, Delete, Merge, CreateTableAs>(inner)) {
    Refuse("NOT_SUPPORTED", inner.at, "EXPLAIN takes only a statement that reads rows");
  }
  context.explains = true;
  Dispatch(context, inner);
}

void Dispatch(Context& context, const Statement& statement) {
  std::visit([&](const auto& body) { Run(context, body); }, statement.body);
}

bool Executes(const Statement& statement) {
  const auto* explain = std::get_if<Explain>(&statement.body);
  return IsAnyOf<Execute>(explain != nullptr ? *explain->statement : statement);
}

bool StartsWithName(std::string_view message) {
  const size_t end = message.find(": ");
  return end != std::string_view::npos && end > 0 && HasOnly(message.substr(0, end), "ABCDEFGHIJKLMNOPQRSTUVWXYZ_");
}

std::string_view NameOf(Code code) {
  switch (code) {
    case Code::kAccessDenied:
    case Code::kOtherAccount:
      return "PERMISSION_DENIED";
    case Code::kNoSuchBucket:
      return "CATALOG_NOT_FOUND";
    case Code::kNoSuchNamespace:
      return "SCHEMA_NOT_FOUND";
    case Code::kNoSuchTable:
    case Code::kNoSuchView:
      return "TABLE_NOT_FOUND";
    case Code::kAlreadyExists:
      return "ALREADY_EXISTS";
    case Code::kNotEmpty:
      return "SCHEMA_NOT_EMPTY";
    case Code::kConflict:
      return "ICEBERG_COMMIT_ERROR";
    case Code::kOutcomeUnknown:  // Clients repeat a statement after the name above, which could double its rows.
      return "OUTCOME_UNKNOWN";
    case Code::kNoSuchObject:
      return "ICEBERG_MISSING_DATA";
    case Code::kCorrupt:
      return "ICEBERG_BAD_DATA";
    case Code::kNotImplemented:
      return "NOT_SUPPORTED";
    case Code::kBusy:
    case Code::kStorageFull:
      return "GENERIC_INSUFFICIENT_RESOURCES";
    case Code::kInternal:
      return "GENERIC_INTERNAL_ERROR";
    default:
      return "GENERIC_USER_ERROR";
  }
}

// A failure to read a file may quote its name or its content, and either may hold hidden values.
Error WithoutFiles(const Error& error) {
  const auto [name, reason] = SplitOnce(error.what(), ':');
  const bool may_quote =
      name == "ICEBERG_BAD_DATA" || name == "ICEBERG_MISSING_DATA" || name == NameOf(Code::kInternal);
  const bool names_file =
      (name == "PERMISSION_DENIED" || name == "NOT_SUPPORTED") && reason.find("://") != std::string_view::npos;
  if (!may_quote && !names_file) return error;
  Log(LogLevel::kWarning, "a filtered query cannot read its files").With("error", error.what());
  return {error.code(), fmt::format("{}: The query cannot use its files; the server's log has the cause", name)};
}

struct Kinds {
  StatementKind operator()(const Query&) const { return {"DML", "SELECT"}; }
  StatementKind operator()(const Execute&) const { return {"DML", "SELECT"}; }
  StatementKind operator()(const Insert&) const { return {"DML", "INSERT"}; }
  StatementKind operator()(const Update&) const { return {"DML", "UPDATE"}; }
  StatementKind operator()(const Delete&) const { return {"DML", "DELETE"}; }
  StatementKind operator()(const Merge&) const { return {"DML", "MERGE"}; }
  StatementKind operator()(const CreateTableAs&) const { return {"DML", "CREATE_TABLE_AS_SELECT"}; }
  StatementKind operator()(const Optimize&) const { return {"DML", "OPTIMIZE"}; }
  StatementKind operator()(const Vacuum&) const { return {"DML", "VACUUM_TABLE"}; }
  StatementKind operator()(const CreateDatabase&) const { return {"DDL", "CREATE_DATABASE"}; }
  StatementKind operator()(const SetDatabaseProperties&) const { return {"DDL", "ALTER_DATABASE"}; }
  StatementKind operator()(const DropDatabase&) const { return {"DDL", "DROP_DATABASE"}; }
  StatementKind operator()(const CreateTable&) const { return {"DDL", "CREATE_TABLE"}; }
  StatementKind operator()(const AlterTable&) const { return {"DDL", "ALTER_TABLE"}; }
  StatementKind operator()(const DropTable&) const { return {"DDL", "DROP_TABLE"}; }
  StatementKind operator()(const CreateView&) const { return {"DDL", "CREATE_VIEW"}; }
  StatementKind operator()(const DropView&) const { return {"DDL", "DROP_VIEW"}; }
  StatementKind operator()(const Describe&) const { return {"UTILITY", "DESCRIBE_TABLE"}; }
  StatementKind operator()(const Explain&) const { return {"UTILITY", "EXPLAIN"}; }
  StatementKind operator()(const Prepare&) const { return {"UTILITY", "PREPARE"}; }
  StatementKind operator()(const Deallocate&) const { return {"UTILITY", "DEALLOCATE"}; }

  StatementKind operator()(const Show& show) const {
    constexpr std::array<std::string_view, 7> kByWhat = {"SHOW_DATABASES",  "SHOW_TABLES",        "SHOW_VIEWS",
                                                         "SHOW_COLUMNS",    "SHOW_TBLPROPERTIES", "SHOW_CREATE_TABLE",
                                                         "SHOW_CREATE_VIEW"};
    return {"UTILITY", kByWhat.at(static_cast<size_t>(show.what))};
  }
};

}  // namespace
}  // namespace statements

StatementKind KindOf(const Statement& statement) { return std::visit(statements::Kinds(), statement.body); }

Report Run(const Services& services, const Session& session, const Statement& statement, ResultSink& sink) {
  statements::Context context{.catalog = services.catalog,
                              .maintenance = services.maintenance,
                              .engine = services.engine,
                              .session = session,
                              .sink = sink,
                              .caller = session.caller,
                              .now = services.catalog.context.clock.Now(),
                              .explains = session.rehearses,
                              .report = {.kind = KindOf(statement)}};
  context.caller.retry_key.reset();  // It was the request's, and a statement may make several catalog calls.
  try {
    for (const std::string& text : session.parameters) context.parameters.push_back(ParseExpression(text));
    if (!statements::Executes(statement)) statements::CheckParameterCount(context, statement);
    context.CheckGoesOn();
    statements::Dispatch(context, statement);
  } catch (const Error& error) {
    const Error named =
        statements::StartsWithName(error.what()) ? error : error.Within(statements::NameOf(error.code()));
    throw context.filtered ? statements::WithoutFiles(named) : Error(named);
  } catch (const std::exception& error) {
    Fail(Code::kInternal, "GENERIC_INTERNAL_ERROR: {}", error.what());
  }
  context.report.is_plain = context.report.is_plain && !context.filtered;
  return std::move(context.report);
}

}  // namespace firn::sql
