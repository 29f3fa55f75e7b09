#include "ingest/dynamodb/client.h"

#include <algorithm>
#include <array>

#include "platform/base/digest.h"

namespace firn::ingest::dynamodb {
namespace {

constexpr int kAttemptsInOutage = 6;
constexpr auto kThrottles =
    std::to_array<std::string_view>({"ProvisionedThroughputExceededException", "ThrottlingException",
                                     "RequestLimitExceeded", "LimitExceededException"});

std::string InRegion(std::string url, const std::string& region) {
  constexpr std::string_view kHole = "{region}";
  if (const size_t at = url.find(kHole); at != std::string::npos) url.replace(at, kHole.size(), region);
  return url;
}

}  // namespace

void CheckConfigured(const Options& options) {
  if (options.dynamodb_endpoint.empty()) {
    Fail(Code::kInvalid, "the server has no DynamoDB: set dynamodb-endpoint, or AWS_ENDPOINT_URL_DYNAMODB");
  }
  if (options.dynamodb_key.access_key_id.empty()) {
    Fail(Code::kInvalid, "the server has no key for DynamoDB: set dynamodb-access-key-id, or AWS_ACCESS_KEY_ID");
  }
}

Client::Client(const Options& options, const std::string& region, std::function<void(Millis)> pause)
    : signer_{options.dynamodb_key, options.dynamodb_session_token, region},
      tables_(InRegion(options.dynamodb_endpoint, region), options.ca_bundle),
      streams_(
          InRegion(options.streams_endpoint.empty() ? options.dynamodb_endpoint : options.streams_endpoint, region),
          options.ca_bundle),
      pause_(std::move(pause)) {}

JsonDocument Client::Table(std::string_view operation, JsonWriter& request) const {
  return Call(tables_, fmt::format("DynamoDB_20120810.{}", operation), request);
}

JsonDocument Client::Stream(std::string_view operation, JsonWriter& request) const {
  return Call(streams_, fmt::format("DynamoDBStreams_20120810.{}", operation), request);
}

JsonDocument Client::Try(const http::Client& http, const std::string& target, const std::string& body) const {
  http::Request request{.method = "POST", .path = "/"};
  request.headers.Add("host", http.host());
  request.headers.Add("content-type", "application/x-amz-json-1.0");
  request.headers.Add("x-amz-target", target);
  signer_.Sign(request, "dynamodb", Sha256Hex(body), SystemClock().Now());
  const http::Reply reply = http.Send(request, body);
  const std::string_view operation = SplitOnce(target, '.').second;
  if (reply.status >= 500) Fail(Code::kBusy, "DynamoDB answered {} with HTTP status {}", operation, reply.status);
  if (!reply.body.starts_with('{'))
    Fail(Code::kInvalid, "{} does not answer {} as DynamoDB does", http.url(), operation);
  JsonDocument document(reply.body);
  if (reply.ok()) return document;
  const Json failure = document.root();
  auto type = failure.GetOr<std::string>("__type");
  type.erase(0, type.rfind('#') + 1);
  const auto message = failure.GetOr("message", failure.GetOr<std::string>("Message"));
  throw Refusal(type, fmt::format("DynamoDB refused {}: {}: {}", operation, type, message));
}

JsonDocument Client::Call(const http::Client& http, const std::string& target, JsonWriter& request) const {
  const std::string body = request.EndObject().TakeText();
  int failures = 0;
  for (Millis wait{50};; wait = std::min(2 * wait, Millis(5000))) {
    try {
      return Try(http, target, body);
    } catch (const Refusal& refusal) {
      if (std::ranges::count(kThrottles, refusal.type()) == 0) throw;
    } catch (const Error& error) {
      if (error.code() != Code::kBusy && error.code() != Code::kOutcomeUnknown) throw;
      if (++failures == kAttemptsInOutage) throw Error(Code::kBusy, error.what());
    }
    pause_(wait);
  }
}

}  // namespace firn::ingest::dynamodb
