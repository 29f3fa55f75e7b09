#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "api/reception.h"
#include "platform/aws/xml.h"
#include "platform/base/text.h"

// AWS's query protocol: a form whose Action names the operation, answered in XML.
namespace firn::api::query_rpc {

// A request's parameters, or those of one structure in it. What is absent though required, or outside its range, fails
// with kInvalid and the parameter's name. Lengths count characters.
class Form {
 public:
  // Fails with kMalformed if a name repeats, or if a value is not UTF-8 that XML can carry.
  Form(const http::Fields& query, std::string_view body);

  std::optional<std::string> Find(std::string_view name) const;
  std::optional<std::string> Find(std::string_view name, size_t shortest, size_t longest) const;
  std::string Get(std::string_view name) const;
  std::string Get(std::string_view name, size_t shortest, size_t longest) const;
  std::optional<int64_t> FindInteger(std::string_view name, int64_t lowest, int64_t highest) const;
  bool Flag(std::string_view name) const;

  // The list NAME.member.1, NAME.member.2 and so on, which is empty if absent.
  std::vector<std::string> Texts(std::string_view name, size_t most) const;
  std::vector<Form> Structures(std::string_view name, size_t most) const;

  // Fails with kNotImplemented, naming it, if there is a parameter beside `known`, a list with spaces between.
  void RefuseOthers(std::string_view known) const;

 private:
  Form() = default;

  std::string prefix_;  // Of a structure, for messages.
  StringMap values_;
};

struct Request {
  const http::Request& http;
  const access::Caller* caller;  // Null only for an action that IsAnonymous.
  std::string_view action;
  const Form& form;
};

// `handle` adds the members of the result to an open element.
template <typename Call>
struct Operation {
  std::string_view name;
  std::string_view parameters;  // All that it honours, with spaces between.
  void (*handle)(const Call&, aws::XmlWriter& out);
};

struct ErrorName {
  int status = 400;
  std::string_view code;
};

// Authenticates, parses and replies. A service adds its operations, and its names for errors.
class Service : public Protocol {
 public:
  http::Response Handle(const http::Request& request, Trace& trace) final;
  http::Response Refuse(const http::Request& request, const Error& error) const final;

 protected:
  Service(Reception& reception, std::string_view xml_namespace) : reception_(reception), namespace_(xml_namespace) {}

  virtual void Perform(const Request& request, Trace& trace, aws::XmlWriter& out) = 0;

  // Whether the action may come without a signature.
  virtual bool IsAnonymous(std::string_view /*action*/) const { return false; }

  // The service's own name for an error. Without one it gets the name that all services share.
  virtual std::optional<ErrorName> NameOf(Code code) const = 0;
  // The same for a request without a signature, where a code may stand for another fault.
  virtual std::optional<ErrorName> AnonymousNameOf(Code code) const { return NameOf(code); }

 private:
  Reception& reception_;
  std::string_view namespace_;
};

// Finds the request's operation and traces it. Fails with kNotImplemented, naming it, if no list has it or if it comes
// with a parameter that is not honoured.
template <typename Call>
const Operation<Call>& FindOperation(std::initializer_list<std::span<const Operation<Call>>> lists,
                                     const Request& request, Trace& trace) {
  for (const auto operations : lists) {
    const auto found = std::ranges::find(operations, request.action, &Operation<Call>::name);
    if (found == operations.end()) continue;
    trace.operation = found->name;
    request.form.RefuseOthers(found->parameters);
    return *found;
  }
  Fail(Code::kNotImplemented, "the action \"{}\" is not implemented", Excerpt(request.action));
}

}  // namespace firn::api::query_rpc
