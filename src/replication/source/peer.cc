#include "replication/source/peer.h"

#include "replication/messages.h"

namespace firn::replication {
namespace {

// An open object.
JsonWriter About(const Ticket& ticket) {
  JsonWriter out;
  Write(out.BeginObject().Key("ticket"), ticket);
  return out;
}

JsonWriter About(const Ticket& ticket, const Parcel& parcel) {
  JsonWriter out = About(ticket);
  Write(out.Key("parcel"), parcel);
  return out;
}

http::Request RequestFor(std::string_view operation) {
  return {.method = "POST", .path = fmt::format("{}{}", kPeerPath, operation)};
}

}  // namespace

JsonDocument Peer::Send(http::Request request, std::string_view body, const std::string& payload_hash) const {
  request.headers.Add("host", http_.host());
  signer_.Sign(request, kPeerService, payload_hash, SystemClock().Now());
  const http::Reply reply = http_.Send(request, body);
  std::optional<Error> failure;
  try {
    JsonDocument document(reply.body);
    if (reply.ok()) return document;
    failure = ReadFailure(document.root());
  } catch (const Error&) {
    // A proxy in front of a server that is down answers so.
    Fail(reply.status >= 500 || reply.status == 429 ? Code::kBusy : Code::kInvalid,
         "{} answered with HTTP status {}, and not as Firn does", http_.url(), reply.status);
  }
  throw failure->Within("the server of " + signer_.region);
}

JsonDocument Peer::Call(std::string_view operation, JsonWriter& message) const {
  const std::string body = message.EndObject().TakeText();
  if (body.size() > kMaxMessageBytes) {
    Fail(Code::kTooLarge, "the new metadata is past {} bytes; expire snapshots", kMaxMessageBytes);
  }
  return Send(RequestFor(operation), body, Sha256Hex(body));
}

Replica Peer::Open(const Offer& offer, const std::optional<Replica>& known) {
  JsonWriter out;
  Write(out.BeginObject().Key("offer"), offer);
  if (known) Write(out.Key("known"), *known);
  const JsonDocument reply = Call("OpenReplica", out);
  return ReadReplica(reply.root());
}

std::vector<std::optional<StoredFile>> Peer::Look(const Ticket& ticket, const std::vector<std::string>& keys) {
  const JsonDocument reply = Call("ListReplicaFiles", About(ticket).Member("keys", keys));
  return ReadStoredFiles(reply.root());
}

// The signed CRC covers the body, at a fraction of SHA-256's cost.
void Peer::Put(const Ticket& ticket, const Parcel& parcel, std::string_view bytes) {
  http::Request request = RequestFor("PutReplicaFile");
  request.query.Add("message", About(ticket, parcel).EndObject().TakeText());
  Send(std::move(request), bytes, "UNSIGNED-PAYLOAD");
}

OpenUpload Peer::Resume(const Ticket& ticket, const Parcel& file) {
  JsonWriter out = About(ticket, file);
  const JsonDocument reply = Call("ResumeReplicaFile", out);
  return ReadOpenUpload(reply.root());
}

void Peer::Assemble(const Ticket& ticket, const Parcel& file) {
  JsonWriter out = About(ticket, file);
  Call("AssembleReplicaFile", out);
}

int64_t Peer::Advance(const Offer& offer, const Ticket& ticket, const Delivery& delivery) {
  JsonWriter out = About(ticket);
  Write(out.Key("offer"), offer);
  Write(out.Key("delivery"), delivery);
  const JsonDocument reply = Call("AdvanceReplica", out);
  return reply.root().Get<int64_t>("revision");
}

}  // namespace firn::replication
