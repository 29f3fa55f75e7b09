#include "api/query_rpc.h"

namespace firn::api::query_rpc {
namespace {

constexpr ptrdiff_t kMaxParameters = 10'000;
constexpr size_t kMaxAnonymousBytes = 256 << 10;

bool FitsXml(std::string_view text) {
  const auto is_control = [](unsigned char c) { return c < ' ' && c != '\t' && c != '\n' && c != '\r'; };
  return IsUtf8(text) && std::ranges::none_of(text, is_control) && text.find("\uFFFE") == std::string_view::npos &&
         text.find("\uFFFF") == std::string_view::npos;
}

ErrorName CommonName(Code code) {
  switch (code) {
    case Code::kMalformed:
      return {400, "MalformedQueryString"};
    case Code::kMalformedPolicy:
      return {400, "MalformedPolicyDocument"};
    case Code::kMalformedSignature:
      return {400, "IncompleteSignature"};
    case Code::kNoCredentials:
      return {403, "MissingAuthenticationToken"};
    case Code::kUnknownKey:
    case Code::kBadToken:
      return {403, "InvalidClientTokenId"};
    case Code::kExpiredToken:
      return {403, "ExpiredToken"};
    case Code::kBadSignature:
    case Code::kClockSkew:
      return {403, "SignatureDoesNotMatch"};
    case Code::kAccessDenied:
    case Code::kOtherAccount:
      return {403, "AccessDenied"};
    case Code::kNotImplemented:
      return {400, "InvalidAction"};
    case Code::kBusy:
      return {503, "ServiceUnavailable"};
    default:
      return {http::StatusFor(code), http::StatusFor(code) >= 500 ? "InternalFailure" : "ValidationError"};
  }
}

http::Response Reply(aws::XmlWriter& out, int status) {
  http::Response response{.status = status, .body = Rope(out.Finish())};
  response.headers.Add("Content-Type", "text/xml");
  return response;
}

}  // namespace

// No message repeats a value, which may be a secret.
Form::Form(const http::Fields& query, std::string_view body) {
  if (std::ranges::count(body, '&') >= kMaxParameters) {
    Fail(Code::kInvalid, "a request can have {} parameters", kMaxParameters);
  }
  const http::Fields posted = http::ParseForm(body);
  for (const http::Fields* fields : {&query, &posted}) {
    for (const auto& [name, value] : *fields) {
      if (!FitsXml(name)) Fail(Code::kMalformed, "a parameter's name has a control character, or is not UTF-8");
      if (!FitsXml(value)) Fail(Code::kMalformed, "{} has a control character, or is not UTF-8", Excerpt(name));
      if (!values_.emplace(name, value).second) Fail(Code::kMalformed, "{} is given twice", Excerpt(name));
    }
  }
}

std::optional<std::string> Form::Find(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::string> Form::Find(std::string_view name, size_t shortest, size_t longest) const {
  std::optional<std::string> value = Find(name);
  if (value && (CountCodePoints(*value) < shortest || CountCodePoints(*value) > longest)) {
    Fail(Code::kInvalid, "{}{} must have from {} to {} characters", prefix_, name, shortest, longest);
  }
  return value;
}

std::string Form::Get(std::string_view name) const { return Get(name, 0, kMaxBodyBytes); }

std::string Form::Get(std::string_view name, size_t shortest, size_t longest) const {
  std::optional<std::string> value = Find(name, shortest, longest);
  if (!value) Fail(Code::kInvalid, "{}{} is required", prefix_, name);
  return std::move(*value);
}

std::optional<int64_t> Form::FindInteger(std::string_view name, int64_t lowest, int64_t highest) const {
  const std::optional<std::string> text = Find(name);
  if (!text) return std::nullopt;
  const std::optional<int64_t> number = ParseInteger(*text);
  if (!number || *number < lowest || *number > highest) {
    Fail(Code::kInvalid, "{}{} must be a whole number from {} to {}", prefix_, name, lowest, highest);
  }
  return number;
}

bool Form::Flag(std::string_view name) const {
  const std::string value = Find(name).value_or("false");
  if (value != "true" && value != "false") Fail(Code::kInvalid, "{}{} must be true or false", prefix_, name);
  return value == "true";
}

// A text is a structure whose only member has no name.
std::vector<std::string> Form::Texts(std::string_view name, size_t most) const {
  std::vector<std::string> texts;
  for (const Form& item : Structures(name, most)) texts.push_back(item.Get(""));
  return texts;
}

std::vector<Form> Form::Structures(std::string_view name, size_t most) const {
  const auto reject = [&] {
    Fail(Code::kInvalid, "{0}{1} must be a list of up to {2}: {1}.member.1, {1}.member.2 and so on", prefix_, name,
         most);
  };
  if (!Find(name).value_or("").empty()) reject();
  const std::string start = fmt::format("{}.", name);
  std::vector<Form> items;
  for (auto at = values_.lower_bound(start); at != values_.end() && at->first.starts_with(start); ++at) {
    std::string_view rest = std::string_view(at->first).substr(start.size());
    if (!ConsumePrefix(rest, "member.")) reject();
    const auto [digits, member] = SplitOnce(rest, '.');
    const size_t number = ParseInteger<size_t>(digits).value_or(0);
    if (number < 1 || number > std::min(most, values_.size())) reject();
    if (items.size() < number) items.resize(number, Form());
    items[number - 1].prefix_ = fmt::format("{}{}member.{}.", prefix_, start, number);
    if (!items[number - 1].values_.emplace(member, at->second).second) reject();
  }
  if (std::ranges::any_of(items, [](const Form& item) { return item.values_.empty(); })) reject();
  return items;
}

void Form::RefuseOthers(std::string_view known) const {
  const std::vector<std::string_view> names = Split(known, ' ');
  for (const auto& [name, value] : values_) {
    const std::string_view first = SplitOnce(name, '.').first;
    if (first == "Action" || first == "Version" || AsciiLower(first).starts_with("x-amz-")) continue;
    if (std::ranges::count(names, first) == 0) {
      Fail(Code::kNotImplemented, "the parameter {}{} is not implemented", prefix_, Excerpt(first));
    }
  }
}

http::Response Service::Handle(const http::Request& request, Trace& trace) {
  std::optional<Authenticated> proven;
  if (aws::Signature::Of(request)) proven = reception_.BySignature(request, trace);
  const Body body =
      proven ? std::move(proven->body) : reception_.ReadBody(*request.body, request.content_length, kMaxAnonymousBytes);
  const Form form(request.query, body.text);
  const std::string action = form.Find("Action").value_or("");
  if (!proven && !IsAnonymous(action)) RequireSignature(request);
  // The action becomes part of the reply only once it has proved to be an operation's name.
  aws::XmlWriter out(action + "Response", namespace_);
  Perform({request, proven ? &proven->caller : nullptr, action, form}, trace, out.Begin(action + "Result"));
  return Reply(out.End().Begin("ResponseMetadata").Add("RequestId", request.id), 200);
}

http::Response Service::Refuse(const http::Request& request, const Error& error) const {
  const auto own = aws::SignedService(request).empty() ? AnonymousNameOf(error.code()) : NameOf(error.code());
  const auto [status, code] = own.value_or(CommonName(error.code()));
  aws::XmlWriter out("ErrorResponse", namespace_);
  out.Begin("Error").Add("Type", status >= 500 ? "Receiver" : "Sender").Add("Code", code).Add("Message", error.what());
  return Reply(out.End().Add("RequestId", request.id), status);
}

}  // namespace firn::api::query_rpc
