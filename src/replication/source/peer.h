#pragma once

#include <string>

#include "platform/aws/signer.h"
#include "platform/http/client.h"
#include "replication/destination.h"

namespace firn::replication {

// Another Firn server, which hosts one region. No call is repeated here: the link's job does that.
class Peer final : public Destination {
 public:
  Peer(const std::string& url, std::string ca_bundle, aws::Signer signer)
      : http_(url, std::move(ca_bundle)), signer_(std::move(signer)) {}

  Replica Open(const Offer& offer, const std::optional<Replica>& known) override;
  std::vector<std::optional<StoredFile>> Look(const Ticket& ticket, const std::vector<std::string>& keys) override;
  void Put(const Ticket& ticket, const Parcel& parcel, std::string_view bytes) override;
  OpenUpload Resume(const Ticket& ticket, const Parcel& file) override;
  void Assemble(const Ticket& ticket, const Parcel& file) override;
  int64_t Advance(const Offer& offer, const Ticket& ticket, const Delivery& delivery) override;

  // For shutdown.
  void Abandon() { http_.Abandon(); }

 private:
  JsonDocument Call(std::string_view operation, JsonWriter& message) const;
  JsonDocument Send(http::Request request, std::string_view body, const std::string& payload_hash) const;

  http::Client http_;
  const aws::Signer signer_;
};

}  // namespace firn::replication
