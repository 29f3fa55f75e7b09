#include "api/peer/service.h"

#include <algorithm>
#include <array>

#include "replication/messages.h"
#include "replication/replication.h"

namespace firn::api::peer {
namespace {

using namespace replication;

struct Call {
  const Replication& replication;
  const access::Caller& caller;
  Json message;
  Source& content;

  // Each admits the caller to the bucket that it names.
  Offer AdmittedOffer() const {
    Offer offer = ReadOffer(message.At("offer"));
    replication.receiver().AdmitPeer(caller, offer.name.bucket);
    return offer;
  }

  Ticket AdmittedTicket() const {
    Ticket ticket = ReadTicket(message.At("ticket"));
    replication.receiver().AdmitPeer(caller, ticket.replica.bucket);
    return ticket;
  }

  Parcel File() const { return ReadParcel(message.At("parcel")); }
};

void Open(const Call& call, JsonWriter& out) {
  const std::optional<Json> known = call.message.Find("known");
  Write(out, call.replication.receiver().Open(call.caller, call.AdmittedOffer(),
                                              known ? std::optional(ReadReplica(*known)) : std::nullopt));
}

void Look(const Call& call, JsonWriter& out) {
  const auto keys = call.message.Get<std::vector<std::string>>("keys");
  Write(out, call.replication.inbox().Look(call.caller, call.AdmittedTicket(), keys));
}

void Put(const Call& call, JsonWriter& out) {
  call.replication.inbox().Put(call.caller, call.AdmittedTicket(), call.File(), call.content);
  out.BeginObject().EndObject();
}

void Resume(const Call& call, JsonWriter& out) {
  Write(out, call.replication.inbox().Resume(call.caller, call.AdmittedTicket(), call.File()));
}

void Assemble(const Call& call, JsonWriter& out) {
  call.replication.inbox().Assemble(call.caller, call.AdmittedTicket(), call.File());
  out.BeginObject().EndObject();
}

void Advance(const Call& call, JsonWriter& out) {
  const Ticket ticket = call.AdmittedTicket();
  const int64_t revision = call.replication.receiver().Advance(call.caller, ReadOffer(call.message.At("offer")), ticket,
                                                               ReadDelivery(call.message.At("delivery")));
  out.BeginObject().Member("revision", revision).EndObject();
}

struct Operation {
  std::string_view name;
  void (*handle)(const Call&, JsonWriter&);
  size_t message_bytes = kMaxBodyBytes;  // Zero if the message is in the query, and a file's content in the body.
};

constexpr auto kOperations = std::to_array<Operation>({
    {"OpenReplica", Open},
    {"ListReplicaFiles", Look},
    {"PutReplicaFile", Put, 0},
    {"ResumeReplicaFile", Resume},
    {"AssembleReplicaFile", Assemble},
    {"AdvanceReplica", Advance, kMaxMessageBytes},
});

}  // namespace

std::string_view Service::name() const { return kPeerService; }

std::vector<std::string_view> Service::Operations() const {
  std::vector<std::string_view> names(kOperations.size());
  std::ranges::transform(kOperations, names.begin(), &Operation::name);
  return names;
}

// The sender is proven before the body is read, since that may be large.
http::Response Service::Handle(const http::Request& request, Trace& trace) {
  const access::Authenticator& authenticator = reception_.authenticator();
  const std::string_view hash = request.headers.Get("x-amz-content-sha256");
  access::Caller caller =
      authenticator.FromSignature(authenticator.BeginVerifying(RequireSignature(request)), request, hash);
  trace.Identify(caller);

  std::string_view wanted = request.path;
  const bool is_ours = request.method == "POST" && ConsumePrefix(wanted, kPeerPath);
  const auto* operation = std::ranges::find(kOperations, wanted, &Operation::name);
  if (!is_ours || operation == kOperations.end()) {
    Fail(Code::kNoSuchOperation, "replication has no operation {} {}", Excerpt(request.method), Excerpt(request.path));
  }
  trace.operation = operation->name;

  Body body{std::string(request.query.Get("message"))};
  if (operation->message_bytes > 0) {
    body = reception_.ReadBody(*request.body, request.content_length, operation->message_bytes);
    if (Sha256Hex(body.text) != hash) Fail(Code::kBadSignature, "the body is not the one that was signed");
  }
  const JsonDocument message(body.text);
  JsonWriter out;
  operation->handle({replication_, caller, message.root(), *request.body}, out);
  return http::JsonResponse(out.TakeRope());
}

http::Response Service::Refuse(const http::Request& /*request*/, const Error& error) const {
  JsonWriter out;
  Write(out, error);
  return http::JsonResponse(out.TakeRope(), http::StatusFor(error.code()));
}

}  // namespace firn::api::peer
