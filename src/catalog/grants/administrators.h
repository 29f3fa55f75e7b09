#pragma once

#include <string>
#include <vector>

#include "catalog/context.h"
#include "catalog/names.h"

namespace firn::catalog::grants {

// The ARNs of those who hold an office in one account and region, beside the root.
struct Administrators {
  static constexpr size_t kMaxOfEachKind = 30;

  std::vector<std::string> full;
  std::vector<std::string> read_only;
};

// The bucket gives the account and region. As at AWS, IAM alone decides who may call these.
Administrators GetAdministrators(const Context& context, const access::Caller& caller, const BucketName& lake);
void PutAdministrators(const Context& context, const access::Caller& caller, const BucketName& lake,
                       const Administrators& administrators);

}  // namespace firn::catalog::grants
