#pragma once

#include <string>
#include <string_view>

#include "replication/destination.h"

// The JSON in which two servers exchange the values of destination.h. A request is POST kPeerPath + the operation,
// signed for kPeerService. Later releases may add members, so unknown ones are ignored.
namespace firn::replication {

inline constexpr std::string_view kPeerService = "firn-replication";
inline constexpr std::string_view kPeerPath = "/firn/replication/";
// A first copy lists all its snapshots in one message.
inline constexpr size_t kMaxMessageBytes = 384 << 20;

void Write(JsonWriter& out, const Offer& offer);
void Write(JsonWriter& out, const Replica& replica);
void Write(JsonWriter& out, const Ticket& ticket);
void Write(JsonWriter& out, const std::vector<std::optional<StoredFile>>& files);
void Write(JsonWriter& out, const Parcel& parcel);
void Write(JsonWriter& out, const OpenUpload& upload);
void Write(JsonWriter& out, const Delivery& delivery);
void Write(JsonWriter& out, const Error& failure);

Offer ReadOffer(const Json& json);
Replica ReadReplica(const Json& json);
Ticket ReadTicket(const Json& json);
std::vector<std::optional<StoredFile>> ReadStoredFiles(const Json& json);
Parcel ReadParcel(const Json& json);
OpenUpload ReadOpenUpload(const Json& json);
Delivery ReadDelivery(const Json& json);
// Its code means the same trouble.
Error ReadFailure(const Json& json);

}  // namespace firn::replication
