#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace firn::aws {

// arn:aws:SERVICE:REGION:ACCOUNT:RESOURCE
struct Arn {
  std::string service;
  std::string region;
  std::string account;
  std::string resource;

  static std::optional<Arn> Parse(std::string_view text);
  std::string ToString() const { return "arn:aws:" + service + ":" + region + ":" + account + ":" + resource; }
};

// Any name of the usual look will do: the operator decides which regions there are.
bool IsRegionName(std::string_view text);
bool IsAccountId(std::string_view text);

}  // namespace firn::aws
