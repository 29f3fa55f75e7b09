#pragma once

#include "catalog/finder.h"
#include "catalog/state/bucket_rows.h"

namespace firn::catalog {

// Table buckets.
class Buckets {
 public:
  Buckets(const Context& context, const Finder& finder) : context_(context), finder_(finder) {}

  BucketRecord Create(const access::Caller& caller, const BucketName& name, const StringMap& tags,
                      const StringMap& settings = {}) const;
  BucketRecord Get(const access::Caller& caller, const BucketName& name) const;
  // Those of the caller's account.
  Page<BucketRecord> List(const access::Caller& caller, const std::string& region, const PageRequest& page) const;
  // Where that account has any. It takes the right to list those of `region`.
  std::vector<std::string> Regions(const access::Caller& caller, const std::string& region) const;
  void Delete(const access::Caller& caller, const BucketName& name) const;

 private:
  Context context_;
  const Finder& finder_;
};

}  // namespace firn::catalog
