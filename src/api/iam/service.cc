#include "api/iam/service.h"

#include "api/iam/operations.h"

namespace firn::api::iam {
namespace {

const std::initializer_list<std::span<const Operation>>& Lists() {
  static const std::initializer_list<std::span<const Operation>> lists = {
      PrincipalOperations(), HeldPolicyOperations(), ManagedPolicyOperations(), TagOperations(),
      KeyOperations(),       AccountOperations(),    SimulatorOperations(),
  };
  return lists;
}

}  // namespace

std::vector<std::string_view> Service::Operations() const {
  std::vector<std::string_view> names;
  for (const auto operations : Lists()) std::ranges::transform(operations, std::back_inserter(names), &Operation::name);
  return names;
}

void Service::Perform(const query_rpc::Request& request, Trace& trace, aws::XmlWriter& out) {
  const Operation& operation = query_rpc::FindOperation(Lists(), request, trace);
  operation.handle({directory_, *request.caller, fmt::format("iam:{}", operation.name), request.form}, out);
}

std::optional<query_rpc::ErrorName> Service::NameOf(Code code) const {
  switch (code) {
    case Code::kContradictory:
      return {{400, "InvalidInput"}};
    case Code::kNoSuchEntity:
      return {{404, "NoSuchEntity"}};
    case Code::kAlreadyExists:
      return {{409, "EntityAlreadyExists"}};
    case Code::kNotEmpty:
      return {{409, "DeleteConflict"}};
    case Code::kQuotaExceeded:
      return {{409, "LimitExceeded"}};
    case Code::kConflict:
      return {{409, "ConcurrentModification"}};
    case Code::kOutcomeUnknown:
    case Code::kCorrupt:
    case Code::kInternal:
      return {{500, "ServiceFailure"}};
    default:
      return std::nullopt;
  }
}

}  // namespace firn::api::iam
