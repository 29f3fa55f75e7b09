#include "iceberg/data/write/new_files.h"

#include "iceberg/ops/locations.h"
#include "platform/base/error.h"
#include "platform/base/parallel.h"
#include "platform/base/random.h"

namespace firn::iceberg {
namespace {

constexpr size_t kMaxWaitingFiles = 16;
constexpr int64_t kMaxWaitingBytes = 4 << 20;

}  // namespace

NewFiles::NewFiles(FileIo& io, const TableMetadata& table) : io_(io), table_(table), write_id_(NewUuid()) {}

NewFiles::~NewFiles() {
  waiting_.clear();
  for (const std::string& location : locations_) {
    try {
      io_.Discard(location);
    } catch (const Error& error) {
      // With the storage out of reach, the rest would fail as slowly. They are orphans, and harm nothing.
      if (error.code() != Code::kNoSuchObject) return;
    }
  }
}

std::string NewFiles::Name(std::string_view ending) { return NameIn(DataFolder(table_), ending); }

std::string NewFiles::Name(SpecId spec_id, const Partition& partition, std::string_view ending) {
  const PartitionSpec* spec = table_.FindSpec(spec_id);
  if (spec == nullptr) Fail(Code::kInvalid, "the table has no partition spec {}", spec_id);
  if (IsUnpartitioned(*spec)) return Name(ending);
  return NameIn(DataFolder(table_) + "/" + PartitionPath(*spec, PartitionFields(table_, *spec), partition), ending);
}

std::string NewFiles::NameIn(const std::string& folder, std::string_view ending) {
  return locations_.emplace_back(fmt::format("{}/{}-{:05}{}", folder, write_id_, locations_.size(), ending));
}

void NewFiles::Close(std::unique_ptr<OutputFile> output, int64_t size_bytes) {
  waiting_.push_back(std::move(output));
  waiting_bytes_ += size_bytes;
  if (waiting_.size() >= kMaxWaitingFiles || waiting_bytes_ >= kMaxWaitingBytes) CloseWaiting();
}

void NewFiles::CloseWaiting() {
  ParallelFor(waiting_.size(), [this](size_t index) { waiting_[index]->Close(); }, kMaxWaitingFiles);
  waiting_.clear();
  waiting_bytes_ = 0;
}

void NewFiles::Keep() {
  CloseWaiting();
  locations_.clear();
}

}  // namespace firn::iceberg
