#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "platform/base/error.h"
#include "platform/base/rope.h"
#include "platform/base/stream.h"

namespace firn::http {

// Headers or query parameters: in order, and a name may repeat. A request's header names are in lower case.
class Fields {
 public:
  using Field = std::pair<std::string, std::string>;

  void Add(std::string name, std::string value) { fields_.emplace_back(std::move(name), std::move(value)); }

  // The first value of that name.
  std::optional<std::string_view> Find(std::string_view name) const;
  // Empty if absent.
  std::string_view Get(std::string_view name) const { return Find(name).value_or(""); }
  bool Has(std::string_view name) const { return Find(name).has_value(); }
  std::vector<std::string> All(std::string_view name) const;

  auto begin() const { return fields_.begin(); }
  auto end() const { return fields_.end(); }

 private:
  std::vector<Field> fields_;
};

// Decodes a query string or a form body. Fails with kMalformed.
Fields ParseForm(std::string_view text);

struct Request {
  std::string id;
  std::string peer;
  bool secure = false;
  std::string method;
  std::string path;  // As sent, still percent-encoded.
  Fields query;
  Fields headers;
  std::optional<uint64_t> content_length;  // Absent for a chunked body.
  // Reading it is what tells a client that waits with "Expect: 100-continue" to go on.
  Source* body = nullptr;
};

struct BodySlice {
  std::shared_ptr<const RandomAccess> bytes;
  uint64_t offset = 0;
  uint64_t length = 0;
};

struct Response {
  int status = 200;
  Fields headers;
  Rope body;
  std::optional<BodySlice> slice;  // Streamed in place of `body`.
};

Response JsonResponse(Rope body, int status = 200);
inline Response EmptyResponse(int status) { return {.status = status}; }

// The status for an error, where a protocol has no rule of its own.
int StatusFor(Code code);

}  // namespace firn::http
