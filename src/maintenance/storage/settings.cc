#include "maintenance/storage/settings.h"

#include "catalog/state/setting_rows.h"
#include "platform/base/json_writer.h"

namespace firn::maintenance {
namespace {

namespace setting_rows = catalog::setting_rows;
using access::Caller;
using catalog::BucketName;
using catalog::TableName;
using setting_rows::kEncryption;
using setting_rows::kStorageClass;

std::string ReadStorageClass(const Json& value) {
  value.AllowOnly({"storageClass"});
  auto name = value.Get<std::string>("storageClass");
  if (name != catalog::kStandardClass && name != kIntelligentTiering) {
    value.At("storageClass").Reject("must be STANDARD or INTELLIGENT_TIERING");
  }
  return name;
}

std::string Print(const objects::Encryption& encryption) {
  JsonWriter out;
  out.BeginObject().Member("sseAlgorithm", encryption.algorithm).Member("kmsKeyArn", encryption.kms_key_arn);
  return out.EndObject().TakeText();
}

[[noreturn]] void FailAsUnset(const BucketName& bucket, std::string_view name) {
  Fail(Code::kNoSuchObject, "the table bucket {} has no {} configuration", bucket.name, name);
}

}  // namespace

std::string StorageSettings::ReadEncryption(const Json& value) const {
  value.AllowOnly({"sseAlgorithm", "kmsKeyArn"});
  const objects::Encryption encryption{value.Get<std::string>("sseAlgorithm"),
                                       value.Optional<std::string>("kmsKeyArn")};
  const bool by_kms = encryption.algorithm == "aws:kms";
  if (!by_kms && encryption.algorithm != "AES256") value.At("sseAlgorithm").Reject("must be AES256 or aws:kms");
  check_encryption_(encryption);
  if (by_kms != encryption.kms_key_arn.has_value()) value.Reject("must have a kmsKeyArn with aws:kms, and only then");
  return Print(encryption);
}

StringMap StorageSettings::OfNewBucket(const Caller& caller, const BucketName& bucket, const Json& request) const {
  return OfNew(caller, {bucket}, request, "s3tables:PutTableBucketStorageClass", "s3tables:PutTableBucketEncryption");
}

StringMap StorageSettings::OfNewTable(const Caller& caller, const TableName& table, const Json& request) const {
  return OfNew(caller, table, request, "s3tables:PutTableStorageClass", "s3tables:PutTableEncryption");
}

StringMap StorageSettings::OfNew(const Caller& caller, const TableName& name, const Json& request,
                                 std::string_view class_action, std::string_view encryption_action) const {
  StringMap settings;
  if (const std::optional<Json> value = request.Find("storageClassConfiguration")) {
    catalog_.finder.Authorize(caller, name, {class_action});
    settings.emplace(kStorageClass, ReadStorageClass(*value));
  }
  if (const std::optional<Json> value = request.Find("encryptionConfiguration")) {
    catalog_.finder.Authorize(caller, name, {encryption_action});
    settings.emplace(kEncryption, ReadEncryption(*value));
  }
  return settings;
}

std::string StorageSettings::StorageClass(const Caller& caller, const BucketName& bucket) const {
  return Find(caller, bucket, "s3tables:GetTableBucketStorageClass", kStorageClass)
      .value_or(std::string(catalog::kStandardClass));
}

std::string StorageSettings::StorageClass(const Caller& caller, const TableName& table) const {
  return Find(caller, table, "s3tables:GetTableStorageClass", kStorageClass)
      .value_or(std::string(catalog::kStandardClass));
}

void StorageSettings::PutStorageClass(const Caller& caller, const BucketName& bucket, const Json& value) const {
  catalog_.finder.Authorize(caller, bucket, {"s3tables:PutTableBucketStorageClass"});
  Put(bucket, kStorageClass, ReadStorageClass(value));
}

std::string StorageSettings::Encryption(const Caller& caller, const BucketName& bucket) const {
  return Find(caller, bucket, "s3tables:GetTableBucketEncryption", kEncryption).value_or(Print({}));
}

std::string StorageSettings::Encryption(const Caller& caller, const TableName& table) const {
  return Find(caller, table, "s3tables:GetTableEncryption", kEncryption).value_or(Print({}));
}

void StorageSettings::PutEncryption(const Caller& caller, const BucketName& bucket, const Json& value) const {
  catalog_.finder.Authorize(caller, bucket, {"s3tables:PutTableBucketEncryption"});
  Put(bucket, kEncryption, ReadEncryption(value));
}

void StorageSettings::DeleteEncryption(const Caller& caller, const BucketName& bucket) const {
  catalog_.finder.Authorize(caller, bucket, {"s3tables:DeleteTableBucketEncryption"});
  Remove(bucket, kEncryption);
}

std::string StorageSettings::Metrics(const Caller& caller, const BucketName& bucket) const {
  std::optional<std::string> id = Find(caller, bucket, "s3tables:GetTableBucketMetricsConfiguration", kMetrics);
  if (!id) FailAsUnset(bucket, kMetrics);
  return std::move(*id);
}

void StorageSettings::PutMetrics(const Caller& caller, const BucketName& bucket) const {
  catalog_.finder.Authorize(caller, bucket, {"s3tables:PutTableBucketMetricsConfiguration"});
  Put(bucket, kMetrics, "EntireBucket");
  on_metrics_change_();
}

void StorageSettings::DeleteMetrics(const Caller& caller, const BucketName& bucket) const {
  catalog_.finder.Authorize(caller, bucket, {"s3tables:DeleteTableBucketMetricsConfiguration"});
  Remove(bucket, kMetrics);
  on_metrics_change_();
}

std::optional<std::string> StorageSettings::Find(const Caller& caller, const BucketName& bucket,
                                                 std::string_view action, std::string_view name) const {
  catalog_.finder.Authorize(caller, bucket, {action});
  return catalog_.context.database.Read([&](db::Transaction& txn) {
    return setting_rows::Find(txn, catalog::bucket_rows::Get(txn, bucket).id.value, name);
  });
}

std::optional<std::string> StorageSettings::Find(const Caller& caller, const TableName& table, std::string_view action,
                                                 std::string_view name) const {
  const catalog::TableId id = catalog_.finder.Table(caller, table, catalog::Kind::kTable, {action}).id;
  return catalog_.context.database.Read([&](db::Transaction& txn) { return setting_rows::Find(txn, id.value, name); });
}

void StorageSettings::Put(const BucketName& bucket, std::string_view name, std::string_view value) const {
  catalog_.context.database.Write([&](db::Transaction& txn) {
    setting_rows::Put(txn, catalog::bucket_rows::Get(txn, bucket).id.value, name, value);
  });
}

void StorageSettings::Remove(const BucketName& bucket, std::string_view name) const {
  catalog_.context.database.Write([&](db::Transaction& txn) {
    if (!setting_rows::Remove(txn, catalog::bucket_rows::Get(txn, bucket).id.value, name)) FailAsUnset(bucket, name);
  });
}

}  // namespace firn::maintenance
