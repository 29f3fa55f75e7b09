#pragma once

#include <functional>
#include <span>

#include "api/json_rpc.h"
#include "sql/executions/executions.h"

namespace firn::catalog {
struct Catalog;
}

namespace firn::api::athena {

inline constexpr std::string_view kEngineVersion = "Athena engine version 3";
inline constexpr int64_t kMaxListed = 50;

struct Call {
  catalog::Catalog& catalog;
  sql::Executions& executions;
  const access::Caller& caller;
  const std::string& region;
  Json body;

  // `primary` if the request names none.
  sql::WorkGroupName WorkGroup() const;
  catalog::PageRequest Paging(int64_t most = kMaxListed) const;
  // Lists of ids also take a MaxResults of 0, which asks for no particular size.
  catalog::PageRequest PagingOfIds() const;
};

using Operation = json_rpc::Operation<Call>;

std::span<const Operation> ExecutionOperations();
std::span<const Operation> MetadataOperations();
std::span<const Operation> NamedQueryOperations();
std::span<const Operation> PreparedStatementOperations();
std::span<const Operation> WorkGroupOperations();

// A member that may be absent, of up to that many characters.
std::optional<std::string> OptionalText(const Json& object, std::string_view key, size_t fewest, size_t most);
std::vector<Json> BoundedItems(const Json& list, size_t most);

struct BatchNames {
  std::string_view id;     // Such as "NamedQueryId", from which the other members take their names.
  std::string_view found;  // Such as "NamedQueries".
};

// Answers a BatchGet. An id for which `write` fails as unknown or denied, before it writes, is listed as unprocessed.
void WriteBatch(const Call& call, BatchNames names, JsonWriter& out,
                const std::function<void(const std::string& id)>& write);

// Each of these members is refused by name, if it is there.
void RefuseMembers(const Json& object, std::initializer_list<std::string_view> keys);

// Sets what a ResultConfiguration has, and leaves the rest.
void ReadOutput(const Json& configuration, sql::OutputSettings& output);
sql::OutputSettings ReadResultConfiguration(const Json& parent);
void WriteResultConfiguration(const sql::OutputSettings& output, JsonWriter& out);

// Refuses every version but the one that Firn follows.
std::string ReadEngineVersion(const Json& name);
void WriteEngineVersion(std::string_view selected, JsonWriter& out);

}  // namespace firn::api::athena
