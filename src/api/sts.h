#pragma once

#include "api/reception.h"

namespace firn::api {

// Of STS, only GetCallerIdentity, from which clients learn their account. As on AWS, it needs no permission.
class Sts final : public Protocol {
 public:
  explicit Sts(Reception& reception) : reception_(reception) {}

  std::string_view name() const override { return "sts"; }
  std::vector<std::string_view> Operations() const override { return {"GetCallerIdentity"}; }
  http::Response Handle(const http::Request& request, Trace& trace) override;
  http::Response Refuse(const http::Request& request, const Error& error) const override;

 private:
  Reception& reception_;
};

}  // namespace firn::api
