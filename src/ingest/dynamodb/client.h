#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "ingest/options.h"
#include "platform/aws/signer.h"
#include "platform/base/error.h"
#include "platform/base/json.h"
#include "platform/base/json_writer.h"
#include "platform/http/client.h"

namespace firn::ingest::dynamodb {

// DynamoDB's answer to a request that it would not do.
class Refusal : public Error {
 public:
  Refusal(std::string type, const std::string& message) : Error(Code::kInvalid, message), type_(std::move(type)) {}

  // Such as "ExpiredIteratorException".
  const std::string& type() const { return type_; }

 private:
  std::string type_;
};

// Reads DynamoDB and its Streams in one region. Throttling is waited out, and an outage for a few seconds. Thread-safe.
class Client {
 public:
  // `pause` may throw to end the wait.
  Client(const Options& options, const std::string& region, std::function<void(Millis)> pause);

  // Each ends the request's open object.
  JsonDocument Table(std::string_view operation, JsonWriter& request) const;
  JsonDocument Stream(std::string_view operation, JsonWriter& request) const;

 private:
  JsonDocument Call(const http::Client& http, const std::string& target, JsonWriter& request) const;
  JsonDocument Try(const http::Client& http, const std::string& target, const std::string& body) const;

  const aws::Signer signer_;
  const http::Client tables_;
  const http::Client streams_;
  const std::function<void(Millis)> pause_;
};

// Fails with kInvalid, naming the setting, unless the operator has given an endpoint and a key.
void CheckConfigured(const Options& options);

}  // namespace firn::ingest::dynamodb
