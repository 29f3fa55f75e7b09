#include "catalog/tags.h"

#include "catalog/state/bucket_rows.h"
#include "catalog/state/tag_rows.h"

namespace firn::catalog {

StringMap Tags::List(const access::Caller& caller, std::string_view arn) const {
  const std::string id = ResourceId(caller, arn, "s3tables:ListTagsForResource");
  return context_.database.Read([&](db::Transaction& txn) { return tag_rows::Read(txn, id); });
}

void Tags::Add(const access::Caller& caller, std::string_view arn, const StringMap& tags) const {
  const std::string id = ResourceId(caller, arn, "s3tables:TagResource");
  context_.database.Write([&](db::Transaction& txn) { tag_rows::Merge(txn, id, tags); });
}

void Tags::Remove(const access::Caller& caller, std::string_view arn, const std::vector<std::string>& keys) const {
  const std::string id = ResourceId(caller, arn, "s3tables:UntagResource");
  context_.database.Write([&](db::Transaction& txn) {
    for (const std::string& key : keys) tag_rows::Remove(txn, id, key);
  });
}

std::string Tags::ResourceId(const access::Caller& caller, std::string_view arn, std::string_view action) const {
  if (Split(arn, '/').size() > 2) return finder_.Table(caller, TableArn::Parse(arn), {action}).id.value;
  const BucketName bucket = BucketName::FromArn(arn);
  finder_.Authorize(caller, bucket, {action});
  return context_.database.Read([&](db::Transaction& txn) { return bucket_rows::Get(txn, bucket).id.value; });
}

}  // namespace firn::catalog
