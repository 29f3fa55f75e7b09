#include "replication/destination/inbox.h"

#include "catalog/warehouse.h"
#include "platform/base/encoding.h"

namespace firn::replication {
namespace {

constexpr std::string_view kWrite = "s3tables:PutTableData";
constexpr size_t kMaxOriginBytes = 128;

class SummedSource final : public Source {
 public:
  explicit SummedSource(Source& source) : source_(source) {}

  size_t Read(std::span<char> into) override {
    const size_t count = source_.Read(into);
    size_ += count;
    if (size_ > objects::kMaxPutBytes) Fail(Code::kTooLarge, "a part may have {} bytes", objects::kMaxPutBytes);
    crc_->Update({into.data(), count});
    return count;
  }

  aws::Checksum Finish() { return {Algorithm::kCrc64Nvme, crc_->Finish()}; }

 private:
  Source& source_;
  std::unique_ptr<Hasher> crc_ = Hasher::For(Algorithm::kCrc64Nvme);
  uint64_t size_ = 0;
};

objects::ObjectPath PathOf(const catalog::TableRecord& table, const std::string& key) {
  objects::CheckKey(key);
  objects::ObjectPath path{catalog::ParseLocation(table.warehouse).bucket, key};
  if (!catalog::IsInWarehouse(table.warehouse, path.Uri())) {
    Fail(Code::kInvalid, "{} is outside the replica's warehouse", Excerpt(path.Uri()));
  }
  return path;
}

StringMap HeadersOf(const Parcel& file) {
  if (file.origin.size() > kMaxOriginBytes || !HasOnly(file.origin, "0123456789abcdef-")) {
    Fail(Code::kInvalid, "the origin of {} is not an ETag", Excerpt(file.key));
  }
  return {{std::string(kOriginHeader), file.origin}};
}

}  // namespace

// A table that is not a replica takes files only from a copy that has been promoted since.
catalog::TableRecord Inbox::Admit(const access::Caller& caller, const Ticket& ticket, std::string_view action) const {
  catalog::TableRecord table = catalog_.finder.Table(caller, ticket.replica, {action});
  const Lineage lineage =
      catalog_.context.database.Read([&](db::Transaction& txn) { return lineage_rows::Of(txn, table.id); });
  const bool may_yield = ticket.promotions > 0 && ticket.promotions >= std::ssize(lineage.history);
  if (lineage.id != ticket.lineage || (!table.replica_of && !may_yield)) {
    Fail(Code::kConflict, "{} is not a replica of this source", table.Arn().ToString());
  }
  return table;
}

// The table is looked up again, because an upload can take long and a purge must not miss the file.
void Inbox::Publish(const access::Caller& caller, const Ticket& ticket, const objects::ObjectPath& path,
                    const catalog::Publish& publish) const {
  const auto table_stays = catalog_.object_buckets.HoldOffDeletion(path.bucket);
  catalog_.warehouses.Write(Admit(caller, ticket, kWrite), path, {}, publish);
}

std::vector<std::optional<StoredFile>> Inbox::Look(const access::Caller& caller, const Ticket& ticket,
                                                   const std::vector<std::string>& keys) const {
  const catalog::TableRecord table = Admit(caller, ticket, "s3tables:GetTableData");
  if (keys.size() > kMaxKeysPerLook) Fail(Code::kInvalid, "one request may ask about {} files", kMaxKeysPerLook);
  std::vector<std::optional<StoredFile>> files(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) {
    const std::optional<objects::Object> object = catalog_.warehouses.Open(table, PathOf(table, keys[i]));
    if (object) files[i] = StoredFile{static_cast<int64_t>(object->info.size), OriginOf(object->info)};
  }
  return files;
}

void Inbox::Put(const access::Caller& caller, const Ticket& ticket, const Parcel& parcel, Source& bytes) const {
  objects::ObjectStore& store = catalog_.context.store;
  const objects::ObjectPath path = PathOf(Admit(caller, ticket, kWrite), parcel.key);
  const bool whole = parcel.part == 0;
  const auto draft =
      whole ? store.Create(path) : store.CreatePart(store.GetUpload(path, parcel.upload_id), parcel.part);
  SummedSource summed(bytes);
  draft->Append(summed);
  const aws::Checksum crc = summed.Finish();
  if (ToHex(crc.digest) != parcel.crc) Fail(Code::kBadDigest, "{} was damaged on its way", Excerpt(parcel.key));
  objects::ObjectInfo& info = draft->Seal();
  info.checksum = crc;
  if (!whole) {
    draft->Publish({});
    return;
  }
  info.headers = HeadersOf(parcel);
  Publish(caller, ticket, path, [&](const objects::Precondition& checked) { return draft->Publish(checked); });
}

OpenUpload Inbox::Resume(const access::Caller& caller, const Ticket& ticket, const Parcel& file) const {
  objects::ObjectStore& store = catalog_.context.store;
  const catalog::TableRecord table = Admit(caller, ticket, kWrite);
  const objects::Upload wanted{
      .path = PathOf(table, file.key), .headers = HeadersOf(file), .checksum_algorithm = Algorithm::kCrc64Nvme};
  for (const objects::Upload& upload : store.ListUploads(wanted.path.bucket)) {
    if (upload.path != wanted.path || upload.headers != wanted.headers) continue;
    OpenUpload open{upload.id};
    for (const objects::Part& part : store.ListParts(upload)) {
      if (part.info.checksum) open.crcs[part.number] = ToHex(part.info.checksum->digest);
    }
    return open;
  }
  OpenUpload begun{store.BeginUpload(wanted).id};
  catalog_.warehouses.NoteChange(table);  // It may be abandoned.
  return begun;
}

void Inbox::Assemble(const access::Caller& caller, const Ticket& ticket, const Parcel& file) const {
  objects::ObjectStore& store = catalog_.context.store;
  const objects::ObjectPath path = PathOf(Admit(caller, ticket, kWrite), file.key);
  const objects::Upload upload = store.GetUpload(path, file.upload_id);
  objects::Completion completion{.checksum = aws::Checksum{Algorithm::kCrc64Nvme, FromHex(file.crc).value_or("")}};
  for (const objects::Part& part : store.ListParts(upload)) {
    if (part.number <= file.part) completion.parts.push_back({part.number, part.info.etag});
  }
  try {
    Publish(caller, ticket, path, [&](const objects::Precondition& checked) {
      return store.CompleteUpload(path, upload.id, completion, checked);
    });
  } catch (const Error& error) {
    if (error.code() != Code::kBadPart && error.code() != Code::kBadDigest) throw;
    // Parts are not synced, so a power cut may have damaged one that still looks complete.
    store.AbortUpload(upload);
    throw error.Within(path.Uri(), Code::kBadDigest);
  }
}

}  // namespace firn::replication
