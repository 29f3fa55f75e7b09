#pragma once

#include <string>
#include <string_view>

#include "access/authorizer.h"
#include "platform/base/id.h"

namespace firn::catalog {

using BucketId = Id<struct BucketTag, std::string>;
using NamespaceId = Id<struct NamespaceTag, std::string>;
// The end of a table's ARN. It is not the UUID in the table's metadata.
using TableId = Id<struct TableTag, std::string>;

struct BucketName {
  std::string account;
  std::string region;
  std::string name;

  // Fails with kInvalid.
  static BucketName FromArn(std::string_view arn);
  std::string Arn() const;
  access::Resource AsResource() const { return {Arn(), account}; }
  bool operator==(const BucketName&) const = default;
};

// Of a table or a view. The levels of a nested namespace are joined with dots, which no level can hold.
struct TableName {
  BucketName bucket;
  std::string space;
  std::string name;

  // For messages: "namespace.name".
  std::string ToString() const;
  bool operator==(const TableName&) const = default;
};

struct TableArn {
  BucketName bucket;
  TableId id;

  // Fails with kInvalid.
  static TableArn Parse(std::string_view arn);
  std::string ToString() const { return bucket.Arn() + "/table/" + id.value; }
  access::Resource AsResource() const { return {ToString(), bucket.account}; }
};

// AWS's rules. Each fails with kInvalid and states the rule.
void CheckTableBucketName(std::string_view name);
void CheckNamespaceName(std::string_view name);
void CheckTableName(std::string_view name);
// By the rules of the bucket's kind of catalog.
void CheckNamespaceName(const BucketName& bucket, std::string_view name);
void CheckTableName(const BucketName& bucket, std::string_view name);
// Fails with kBadBucketName.
void CheckObjectBucketName(std::string_view name);

// Empty for a top-level namespace.
std::string ParentNamespace(std::string_view name);

}  // namespace firn::catalog
