#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "api/reception.h"
#include "platform/base/keyed_mutex.h"

namespace firn::catalog {
struct Catalog;
}

namespace firn::objects {
class DirectAccess;
}

namespace firn::api::iceberg_rest {

struct Call;
struct Route;

struct Vending {
  const access::Keyring& keyring;
  std::optional<std::chrono::seconds> lifetime;  // Of a vended key. Without one, none is vended.
  const objects::DirectAccess* direct;           // Null unless clients can reach the store itself.
};

// Iceberg's REST catalog, under /iceberg. A table bucket is a warehouse, and its ARN the prefix.
class Service final : public Protocol {
 public:
  Service(catalog::Catalog& catalog, Reception& reception, std::string default_region,
          std::optional<std::chrono::seconds> vended_lifetime, const objects::DirectAccess* direct)
      : catalog_(catalog),
        reception_(reception),
        default_region_(std::move(default_region)),
        vending_{reception.authenticator().keyring(), vended_lifetime, direct} {}

  std::string_view name() const override { return "iceberg"; }
  std::vector<std::string_view> Operations() const override;
  http::Response Handle(const http::Request& request, Trace& trace) override;
  http::Response Refuse(const http::Request& request, const Error& error) const override;

 private:
  http::Response HandleOnce(const Route& route, const Call& call, const std::string& key);

  catalog::Catalog& catalog_;
  Reception& reception_;
  std::string default_region_;
  Vending vending_;
};

}  // namespace firn::api::iceberg_rest
