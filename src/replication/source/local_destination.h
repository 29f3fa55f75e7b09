#pragma once

#include "replication/destination/inbox.h"
#include "replication/destination/receiver.h"

namespace firn::replication {

// A bucket of this server, as one caller reaches it.
class LocalDestination final : public Destination {
 public:
  LocalDestination(const Receiver& receiver, const Inbox& inbox, access::Caller caller)
      : receiver_(receiver), inbox_(inbox), caller_(std::move(caller)) {}

  Replica Open(const Offer& offer, const std::optional<Replica>& known) override {
    return receiver_.Open(caller_, offer, known);
  }

  std::vector<std::optional<StoredFile>> Look(const Ticket& ticket, const std::vector<std::string>& keys) override {
    return inbox_.Look(caller_, ticket, keys);
  }

  void Put(const Ticket& ticket, const Parcel& parcel, std::string_view bytes) override {
    TextSource source(bytes);
    inbox_.Put(caller_, ticket, parcel, source);
  }

  OpenUpload Resume(const Ticket& ticket, const Parcel& file) override { return inbox_.Resume(caller_, ticket, file); }
  void Assemble(const Ticket& ticket, const Parcel& file) override { inbox_.Assemble(caller_, ticket, file); }

  int64_t Advance(const Offer& offer, const Ticket& ticket, const Delivery& delivery) override {
    return receiver_.Advance(caller_, offer, ticket, delivery);
  }

 private:
  const Receiver& receiver_;
  const Inbox& inbox_;
  const access::Caller caller_;
};

}  // namespace firn::replication
