#pragma once

#include <vector>

#include "catalog/finder.h"
#include "catalog/state/namespace_rows.h"

namespace firn::catalog {

class Namespaces {
 public:
  Namespaces(const Context& context, const Finder& finder) : context_(context), finder_(finder) {}

  // A nested namespace needs its parent.
  NamespaceRecord Create(const access::Caller& caller, const BucketName& bucket, const std::string& name,
                         StringMap properties) const;
  NamespaceRecord Get(const access::Caller& caller, const BucketName& bucket, const std::string& name) const;
  // See namespace_rows::List for `parent`.
  Page<NamespaceRecord> List(const access::Caller& caller, const BucketName& bucket,
                             const std::optional<std::string>& parent, const PageRequest& page) const;
  void Delete(const access::Caller& caller, const BucketName& bucket, const std::string& name) const;

  // Returns the removals that were not there. The receipt holds them too, as a JSON array.
  std::vector<std::string> UpdateProperties(const access::Caller& caller, const BucketName& bucket,
                                            const std::string& name, const StringMap& updates,
                                            const std::vector<std::string>& removals) const;

 private:
  Context context_;
  const Finder& finder_;
};

// The "location" that a namespace shows. Nothing is stored there: Trino will not create a table without one.
std::string NominalLocation(const BucketName& bucket, const std::string& space);

}  // namespace firn::catalog
