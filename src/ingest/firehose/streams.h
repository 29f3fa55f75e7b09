#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ingest/firehose/delivery_jobs.h"

namespace firn::ingest::firehose {

// Firehose's streams. Each operation takes its caller, and fails with kNoSuchEntity for one that is not there.
// Thread-safe.
class Streams {
 public:
  static constexpr size_t kMaxRecordBytes = 1'024'000;
  static constexpr size_t kMaxBatchBytes = 4 << 20;
  static constexpr size_t kMaxBatchRecords = 500;

  Streams(const Context& context, DeliveryJobs& jobs) : context_(context), jobs_(jobs) {}

  Stream Create(const access::Caller& caller, const std::string& name, const Json& destination,
                const StringMap& tags) const;
  // Each member of the update replaces the destination's.
  void Update(const access::Caller& caller, const std::string& name, std::string_view version,
              const Json& update) const;
  Stream Get(const access::Caller& caller, std::string_view action, const std::string& name) const;
  std::vector<Stream> List(const access::Caller& caller) const;
  // Records that are still in its buffer would be lost, so it has them delivered first, and fails with kAlreadyExists
  // if they cannot be, unless it is forced.
  void Delete(const access::Caller& caller, const std::string& name, bool force) const;

  // The records are base64, and on disk on return. Returns what their ids begin with. Fails with kBusy if the buffer is
  // full.
  std::string Put(const access::Caller& caller, std::string_view action, const std::string& name,
                  const std::vector<std::string_view>& records) const;

  StringMap Tags(const access::Caller& caller, const std::string& name) const;
  void Tag(const access::Caller& caller, const std::string& name, const StringMap& tags) const;
  void Untag(const access::Caller& caller, const std::string& name, const std::vector<std::string>& keys) const;

 private:
  void CheckDestination(const access::Caller& caller, const Stream& stream) const;
  void Drain(Stream stream) const;

  Context context_;
  DeliveryJobs& jobs_;
};

}  // namespace firn::ingest::firehose
