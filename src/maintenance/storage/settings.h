#pragma once

#include "catalog/catalog.h"
#include "platform/base/json.h"
#include "platform/objects/encryption.h"

namespace firn::maintenance {

inline constexpr std::string_view kIntelligentTiering = "INTELLIGENT_TIERING";

// The storage class, encryption and metrics configuration. Values go in and out in the shapes of AWS's API. Each
// operation takes its caller. Thread-safe.
class StorageSettings {
 public:
  static constexpr std::string_view kMetrics = "metrics";  // Its name among a bucket's settings.

  StorageSettings(catalog::Catalog& catalog, objects::EncryptionCheck check_encryption,
                  std::function<void()> on_metrics_change)
      : catalog_(catalog),
        check_encryption_(std::move(check_encryption)),
        on_metrics_change_(std::move(on_metrics_change)) {}

  // The settings in a request to create a bucket, or a table in it, checked and as they are stored.
  StringMap OfNewBucket(const access::Caller& caller, const catalog::BucketName& bucket, const Json& request) const;
  StringMap OfNewTable(const access::Caller& caller, const catalog::TableName& table, const Json& request) const;

  // A bucket's class and encryption are those of the tables that are created in it from now on.
  std::string StorageClass(const access::Caller& caller, const catalog::BucketName& bucket) const;
  std::string StorageClass(const access::Caller& caller, const catalog::TableName& table) const;
  void PutStorageClass(const access::Caller& caller, const catalog::BucketName& bucket, const Json& value) const;

  // As JSON.
  std::string Encryption(const access::Caller& caller, const catalog::BucketName& bucket) const;
  std::string Encryption(const access::Caller& caller, const catalog::TableName& table) const;
  void PutEncryption(const access::Caller& caller, const catalog::BucketName& bucket, const Json& value) const;

  // The configuration's id.
  std::string Metrics(const access::Caller& caller, const catalog::BucketName& bucket) const;
  void PutMetrics(const access::Caller& caller, const catalog::BucketName& bucket) const;

  // These, and Metrics, fail with kNoSuchObject if it has not been set.
  void DeleteEncryption(const access::Caller& caller, const catalog::BucketName& bucket) const;
  void DeleteMetrics(const access::Caller& caller, const catalog::BucketName& bucket) const;

 private:
  StringMap OfNew(const access::Caller& caller, const catalog::TableName& name, const Json& request,
                  std::string_view class_action, std::string_view encryption_action) const;
  std::string ReadEncryption(const Json& value) const;

  std::optional<std::string> Find(const access::Caller& caller, const catalog::BucketName& bucket,
                                  std::string_view action, std::string_view name) const;
  std::optional<std::string> Find(const access::Caller& caller, const catalog::TableName& table,
                                  std::string_view action, std::string_view name) const;
  void Put(const catalog::BucketName& bucket, std::string_view name, std::string_view value) const;
  void Remove(const catalog::BucketName& bucket, std::string_view name) const;

  catalog::Catalog& catalog_;
  objects::EncryptionCheck check_encryption_;
  std::function<void()> on_metrics_change_;
};

}  // namespace firn::maintenance
