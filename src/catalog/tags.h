#pragma once

#include <string>
#include <vector>

#include "catalog/finder.h"

namespace firn::catalog {

// Tags on table buckets and tables, by ARN.
class Tags {
 public:
  Tags(const Context& context, const Finder& finder) : context_(context), finder_(finder) {}

  StringMap List(const access::Caller& caller, std::string_view arn) const;
  void Add(const access::Caller& caller, std::string_view arn, const StringMap& tags) const;
  void Remove(const access::Caller& caller, std::string_view arn, const std::vector<std::string>& keys) const;

 private:
  std::string ResourceId(const access::Caller& caller, std::string_view arn, std::string_view action) const;

  Context context_;
  const Finder& finder_;
};

}  // namespace firn::catalog
