#pragma once

#include "access/sessions/console_sessions.h"
#include "api/reception.h"

namespace firn::api::console {

// A browser's request, signed with its session's key, as any client would have sent it.
struct Relayed {
  http::Request request;
  Body body;
  std::optional<TextSource> source;
};

// The web console's files and sessions. It has no operation on data: those go through Relay to the other protocols.
class Service final : public Protocol {
 public:
  Service(access::ConsoleSessions& sessions, Reception& reception, const Clock& clock, std::string default_region)
      : sessions_(sessions), reception_(reception), clock_(clock), default_region_(std::move(default_region)) {}

  // Of an unsigned request.
  static bool Serves(const http::Request& request);
  static bool IsToBeRelayed(const http::Request& request);
  // Takes /console/api/SERVICE/REGION/PATH.
  std::unique_ptr<Relayed> Relay(const http::Request& request) const;
  // For every reply to a browser.
  static void Protect(http::Response& response);

  std::string_view name() const override { return "console"; }
  std::vector<std::string_view> Operations() const override { return {"GetFile", "SignIn", "GetSession", "SignOut"}; }
  http::Response Handle(const http::Request& request, Trace& trace) override;
  http::Response Refuse(const http::Request& request, const Error& error) const override;

 private:
  http::Response SignIn(const http::Request& request, Trace& trace);
  http::Response Describe(const access::ConsoleSessions::Session& session) const;

  access::ConsoleSessions& sessions_;
  Reception& reception_;
  const Clock& clock_;
  const std::string default_region_;
};

}  // namespace firn::api::console
