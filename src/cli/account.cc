#include "app/config.h"
#include "cli/command.h"
#include "cli/shell.h"
#include "cli/tables/common.h"
#include "client/endpoint.h"
#include "platform/aws/xml.h"
#include "platform/base/encoding.h"
#include "platform/base/json_writer.h"

namespace firn::cli {
namespace {

struct Request {
  std::string action;
  std::string parameters;  // Encoded, each after an &.
  bool json;
};

Request Read(const Arguments& arguments) {
  const std::string verb = arguments.Get("VERB");
  const std::string name = PercentEncode(arguments.Find("NAME").value_or(""));
  const std::string id = arguments.Has("id") ? "&AccountId=" + PercentEncode(arguments.Get("id")) : "";
  const bool json = arguments.Has("json");
  if (verb == "create" && !name.empty()) return {"CreateAccount", "&AccountName=" + name + id, json};
  if (verb == "list" && name.empty() && id.empty()) return {"ListAccounts", "", json};
  if (verb == "reset-key" && !name.empty() && id.empty()) return {"ResetAccountKey", "&Account=" + name, json};
  Fail(Code::kInvalid, "use `account create NAME [--id ID]`, `account list` or `account reset-key NAME`");
}

// Returns the reply's result.
aws::XmlElement Send(const Request& request) {
  const client::Endpoint endpoint(client::ReadSettings(app::ProcessEnvironment()));
  http::Request post{.method = "POST", .path = "/"};
  post.headers.Add("content-type", "application/x-www-form-urlencoded");
  const http::Reply reply = endpoint.Send("iam", post, "Action=" + request.action + request.parameters);
  std::string message = fmt::format("the endpoint answered with HTTP status {}, and not as Firn does", reply.status);
  try {
    const aws::XmlElement root = aws::ParseXml(reply.body, reply.ok() ? request.action + "Response" : "ErrorResponse");
    if (!root.children.empty() && reply.ok()) return root.children.front();
    if (!root.children.empty()) message = root.children.front().Get("Message");
  } catch (const Error& error) {
    message += fmt::format(" ({})", error.what());
  }
  throw Error(client::CodeOfStatus(reply.status), message);
}

std::string Describe(const aws::XmlElement& account, bool json) {
  const auto key_id = account.Find("AccessKeyId");
  const auto secret = account.Find("SecretAccessKey");
  if (json) {
    JsonWriter out;
    out.BeginObject().Member("account", account.Get("AccountId")).Member("name", account.Get("AccountName"));
    return out.Member("access_key_id", key_id).Member("secret_access_key", secret).EndObject().TakeText() + "\n";
  }
  if (!key_id || !secret) return fmt::format("{}  {}\n", account.Get("AccountId"), account.Get("AccountName"));
  return fmt::format(
      "# The root key of the account {} ({}). It cannot be shown again.\n"
      "export AWS_ACCESS_KEY_ID={}\nexport AWS_SECRET_ACCESS_KEY={}\n",
      account.Get("AccountId"), account.Get("AccountName"), ShellWord(*key_id), ShellWord(*secret));
}

int Act(const Request& request) {
  const aws::XmlElement result = Send(request);
  const std::vector<aws::XmlElement> accounts =
      request.action == "ListAccounts" ? result.children.at(0).children : std::vector{result};
  for (const aws::XmlElement& account : accounts) Print(Describe(account, request.json));
  return kSucceeded;
}

}  // namespace

Command AccountCommand() {
  return {"account",
          "Add or list accounts, or replace an account's root key",
          "It needs the server's root key.\n\nExample: firn account create finance",
          {{Option::Kind::kPositional, "VERB", "create, list or reset-key"},
           {Option::Kind::kOptionalPositional, "NAME", "The account's name; reset-key also takes its id"},
           {Option::Kind::kValue, "id", "Twelve digits for a new account, in place of random ones", "ID"},
           JsonOption()},
          ReadThenAct<Read, Act>};
}

}  // namespace firn::cli
