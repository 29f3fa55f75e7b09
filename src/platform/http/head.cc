#include "platform/http/head.h"

#include <algorithm>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <limits>

#include "platform/base/clock.h"
#include "platform/base/text.h"

namespace firn::http {
namespace {

namespace beast = boost::beast;
using Parser = beast::http::request_parser<beast::http::empty_body>;

void ParseHead(BufferedSource& input, Parser& parser) {
  parser.header_limit(kMaxHeadBytes);
  parser.body_limit(std::numeric_limits<uint64_t>::max());
  while (!parser.is_header_done()) {
    beast::error_code error = beast::http::error::need_more;
    const std::string_view bytes = input.buffered();
    if (!bytes.empty()) input.Consume(parser.put(boost::asio::buffer(bytes), error));
    if (error == beast::http::error::header_limit || error == beast::http::error::header_field_value_too_large ||
        error == beast::http::error::header_field_name_too_large) {
      Fail(Code::kHeadTooLarge, "the request's target or headers are larger than the limit of {} bytes", kMaxHeadBytes);
    }
    if (error && error != beast::http::error::need_more) Fail(Code::kMalformed, "malformed HTTP: {}", error.message());
    if (error && !input.Fill()) Fail(Code::kIncompleteBody, "the connection ended inside the request's headers");
  }
}

// Returns the query, still encoded.
std::string_view CopyHead(const Parser& parser, Request& request) {
  const auto& head = parser.get();
  const auto [path, query] = SplitOnce(head.target(), '?');
  request.path = path;
  if (!path.empty()) request.method = head.method_string();
  for (const auto& field : head) request.headers.Add(AsciiLower(field.name_string()), field.value());
  return query;
}

}  // namespace

bool ReadRequestHead(BufferedSource& input, Request& request) {
  Parser parser;
  try {
    ParseHead(input, parser);
  } catch (const Error&) {
    CopyHead(parser, request);
    throw;
  }
  request.query = ParseForm(CopyHead(parser, request));
  if (!request.path.starts_with('/')) Fail(Code::kMalformed, "the request's target must be a path");
  const std::string codings = Join(request.headers.All("transfer-encoding"), ",");
  if (!codings.empty() && !EqualsIgnoringCase(codings, "chunked") && !EqualsIgnoringCase(codings, "identity")) {
    Fail(Code::kNotImplemented, "Transfer-Encoding {} is not supported", Excerpt(codings));
  }
  if (!parser.chunked()) request.content_length = parser.content_length().value_or(0);
  return parser.get().keep_alive() && parser.get().version() == 11;
}

std::string PrintResponseHead(const Response& response, bool keep_alive) {
  const std::string_view reason = beast::http::obsolete_reason(static_cast<beast::http::status>(response.status));
  std::string head =
      fmt::format("HTTP/1.1 {} {}\r\nDate: {}\r\n", response.status, reason, FormatHttpDate(SystemClock().Now()));
  for (const auto& [name, value] : response.headers) {
    const size_t start = head.size();
    head.append(name).append(": ").append(value);
    // A value that came from a user must not be able to end its line.
    const auto is_control = [](char c) { return c == '\r' || c == '\n' || c == '\0'; };
    std::replace_if(head.begin() + static_cast<ptrdiff_t>(start), head.end(), is_control, ' ');
    head += "\r\n";
  }
  if (response.status != 204 && response.status != 304) {
    head += fmt::format("Content-Length: {}\r\n", response.slice ? response.slice->length : response.body.size());
  }
  head += keep_alive ? "\r\n" : "Connection: close\r\n\r\n";
  return head;
}

}  // namespace firn::http
