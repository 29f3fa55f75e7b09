#pragma once

#include "api/protocol.h"
#include "api/reception.h"

namespace firn::replication {
class Replication;
}

namespace firn::api::peer {

// What another Firn server calls to keep its replicas here. See replication/messages.h.
class Service final : public Protocol {
 public:
  Service(replication::Replication& replication, Reception& reception)
      : replication_(replication), reception_(reception) {}

  std::string_view name() const override;
  std::vector<std::string_view> Operations() const override;
  http::Response Handle(const http::Request& request, Trace& trace) override;
  http::Response Refuse(const http::Request& request, const Error& error) const override;

 private:
  replication::Replication& replication_;
  Reception& reception_;
};

}  // namespace firn::api::peer
