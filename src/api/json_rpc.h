#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "api/reception.h"
#include "platform/base/json_writer.h"

// AWS's JSON 1.1 protocol: a POST whose X-Amz-Target header names the operation.
namespace firn::api::json_rpc {

struct Request {
  const access::Caller& caller;
  const std::string& region;
  std::string_view operation;  // As the client wrote it, without the service's prefix.
  Json body;
};

// `handle` adds the members of the reply to an open object.
template <typename Call>
struct Operation {
  std::string_view name;
  void (*handle)(const Call&, JsonWriter& out);
};

// Authenticates, parses and replies. A service adds its operations, and its names for errors.
class Service : public Protocol {
 public:
  http::Response Handle(const http::Request& request, Trace& trace) final;
  http::Response Refuse(const http::Request& request, const Error& error) const override;

 protected:
  // The prefix is such as "AmazonAthena".
  Service(Reception& reception, std::string_view target_prefix) : reception_(reception), prefix_(target_prefix) {}

  virtual void Perform(const Request& request, Trace& trace, JsonWriter& out) = 0;

  // The exception's name in the service's model. Not asked about signatures, access or unknown operations, whose
  // names all services share.
  virtual std::string_view ErrorType(std::string_view operation, Code code) const = 0;

  // Empty if the request names none.
  virtual std::string_view OperationOf(const http::Request& request) const;

 private:
  Reception& reception_;
  std::string_view prefix_;
};

template <typename Call>
using OperationLists = std::vector<std::span<const Operation<Call>>>;

template <typename Call>
std::vector<std::string_view> NamesOf(const OperationLists<Call>& lists) {
  std::vector<std::string_view> names;
  for (const auto operations : lists) {
    for (const Operation<Call>& operation : operations) names.push_back(operation.name);
  }
  return names;
}

// Finds the request's operation and traces it. Fails with kNotImplemented, naming it, if no list has it.
template <typename Call>
Operation<Call> FindOperation(const OperationLists<Call>& lists, const Request& request, Trace& trace) {
  for (const auto operations : lists) {
    const auto found = std::ranges::find(operations, request.operation, &Operation<Call>::name);
    if (found == operations.end()) continue;
    trace.operation = found->name;
    return *found;
  }
  Fail(Code::kNotImplemented, "{} is not implemented", Excerpt(request.operation));
}

// A timestamp member, as seconds since 1970 with a fraction.
void WriteTime(JsonWriter& out, std::string_view key, Instant at);

// Each fails with kInvalid and the member's path if the value is outside the model's range.
std::string BoundedText(const Json& value, size_t fewest_characters, size_t most_characters);
int64_t BoundedInteger(const Json& value, int64_t lowest, int64_t highest);

}  // namespace firn::api::json_rpc
