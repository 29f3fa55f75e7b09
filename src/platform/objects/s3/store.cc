#include "platform/objects/s3/store.h"

#include <algorithm>

#include "platform/base/encoding.h"
#include "platform/base/error.h"
#include "platform/base/parallel.h"
#include "platform/base/random.h"
#include "platform/objects/completion.h"
#include "platform/objects/s3/keys.h"
#include "platform/objects/s3/listing.h"
#include "platform/objects/s3/upload_rows.h"
#include "platform/objects/upload_text.h"

namespace firn::objects {
namespace {

// Opening fetches this much, which is all of most manifests and metadata files.
constexpr size_t kFirstBytes = 32 << 10;
constexpr size_t kPartsAtOnce = 4;

ObjectPath Mark() { return {S3Store::kOwnBucket, "mark"}; }

std::string RangeOf(uint64_t offset, size_t count) { return fmt::format("bytes={}-{}", offset, offset + count - 1); }

class RemoteBytes final : public RandomAccess {
 public:
  RemoteBytes(const Remote& remote, BlockCache& cache, const ObjectPath& path, const Description& description,
              std::string first_bytes)
      : remote_(remote),
        cache_(cache),
        path_(path),
        first_bytes_(std::move(first_bytes)),
        origin_{path.Uri(), description.stored_etag, description.info.size,
                [this](uint64_t offset, std::span<char> into) { Fetch(offset, into); }} {}

  uint64_t size() const override { return origin_.size; }

  void ReadAt(uint64_t offset, std::span<char> into) const override {
    if (offset > size() || into.size() > size() - offset) Fail(Code::kCorrupt, "{} ends early", origin_.name);
    if (into.empty()) return;
    offset + into.size() <= first_bytes_.size() ? Fetch(offset, into) : cache_.Read(origin_, offset, into);
  }

  std::shared_ptr<const RandomAccess> LocalCopy() const override { return cache_.Whole(origin_); }

 private:
  void Fetch(uint64_t offset, std::span<char> into) const {
    if (offset + into.size() <= first_bytes_.size()) {
      first_bytes_.copy(into.data(), into.size(), offset);
      return;
    }
    http::Request request = remote_.For("GET", path_);
    request.headers.Add("range", RangeOf(offset, into.size()));
    request.headers.Add("if-match", '"' + origin_.version + '"');
    const http::Reply reply = remote_.Send(request, {}, {"NoSuchKey", "PreconditionFailed", "InvalidRange"}, into);
    if (!reply.ok() || Unquoted(reply.headers.Get("etag")) != origin_.version)
      Fail(Code::kConflict, "{} was replaced or deleted while it was being read", origin_.name);
    const bool is_range = reply.status == 206 || into.size() == size();
    if (!is_range || reply.placed_bytes != into.size())
      Fail(Code::kInternal, "the store gave other bytes than those asked for");
  }

  const Remote& remote_;
  BlockCache& cache_;
  const ObjectPath path_;
  const std::string first_bytes_;
  const BlockCache::Origin origin_;
};

}  // namespace

S3Store::S3Store(S3Options options, db::Database& database, const Clock& clock)
    : options_(std::move(options)),
      database_(database),
      clock_(clock),
      remote_(options_.remote),
      spool_(File::EnsureFolder(options_.folder + "/spool")),
      cache_(options_.folder + "/cache", options_.cache_bytes),
      nesting_(remote_, {kOwnBucket, "nested"}) {
  http::Request request = remote_.For("PUT", Mark());
  request.headers.Add("if-none-match", "*");
  const auto is_written = [&] { return remote_.Send(request, "Firn\n", {"PreconditionFailed"}).ok(); };
  // NOLINTNEXTLINE(misc-redundant-expression): the first call changes the answer.
  if (is_written() && is_written()) Fail(Code::kInvalid, "the store ignores If-None-Match, which Firn needs");
}

void S3Store::CheckReachable() const {
  http::Request request = remote_.For("GET", Mark());
  remote_.Sign(request);
  const http::Reply reply = remote_.SendOnce(request);
  if (!reply.ok()) Fail(Code::kBusy, "the store answered with {}", ErrorCodeOf(reply));
}

void S3Store::CheckEncryption(const Encryption& encryption) const {
  http::Request request = remote_.For("PUT", {kOwnBucket, "encrypted"});
  remote_.AddPlacement(request, {encryption});
  remote_.Sign(request);
  const http::Reply reply = remote_.SendOnce(request, "Firn\n");
  if (reply.ok() && reply.headers.Get("x-amz-server-side-encryption") == encryption.algorithm) return;
  Fail(Code::kInvalid, "the object store does not encrypt with {}: {}", encryption.algorithm,
       reply.ok() ? "it ignores the request" : ErrorCodeOf(reply));
}

// By GET, because the reply to a HEAD does not tell a missing key from a missing bucket.
std::optional<Description> S3Store::Describe(const ObjectPath& path, std::string* first_bytes) const {
  const bool may_exist = !path.key.empty() && path.key.size() <= kMaxKeyBytes && IsUtf8(path.key);
  if (!may_exist || !IsPortableKey(path.Uri())) return std::nullopt;
  http::Request request = remote_.For("GET", path);
  request.headers.Add("range", RangeOf(0, first_bytes != nullptr ? kFirstBytes : 1));
  http::Reply reply = remote_.Send(request, {}, {"NoSuchKey", "KeyTooLongError", "InvalidRange"});
  if (reply.status == 416) reply = remote_.Send(remote_.For("HEAD", path), {}, {"404"});  // It is empty.
  if (!reply.ok()) return std::nullopt;
  if (first_bytes != nullptr) *first_bytes = std::move(reply.body);
  return ReadDescription(reply);
}

std::optional<Object> S3Store::Open(const ObjectPath& path) {
  std::string first_bytes;
  const std::optional<Description> found = Describe(path, &first_bytes);
  if (!found) return std::nullopt;
  return Object{found->info, std::make_shared<RemoteBytes>(remote_, cache_, path, *found, std::move(first_bytes))};
}

http::Fields S3Store::ConditionsOf(const ObjectPath& path, const Precondition& precondition) const {
  http::Fields conditions;
  if (precondition.must_be_absent) conditions.Add("if-none-match", "*");
  if (!precondition.must_match) return conditions;
  const std::optional<Description> present = Describe(path);
  precondition.Check(path, present ? std::optional(Object{present->info}) : std::nullopt);
  conditions.Add("if-match", '"' + present.value().stored_etag + '"');
  return conditions;
}

// A request whose reply was lost may have been refused, when it was sent again, for its own success.
void S3Store::CheckWasOwn(const ObjectPath& path, const std::string& write, const std::string& refusal) const {
  if (refusal.empty() || Describe(path).value_or(Description()).write == write) return;
  if (refusal == "NoSuchUpload") FailAsUnknownUpload(write);
  Fail(refusal == "NoSuchKey" ? Code::kNoSuchObject : Code::kPreconditionFailed, "{} is not as the condition asks",
       path.Uri());
}

http::Request S3Store::ForWrite(const ObjectPath& path) const {
  http::Request request = remote_.For("PUT", path);
  nesting_.CheckFolders(path);
  remote_.AddPlacement(request, options_.placement_of(path.bucket));
  return request;
}

std::string S3Store::PutInParts(const Multipart& upload, std::string_view bytes, const http::Fields& conditions) const {
  const uint64_t part_bytes = std::max(options_.part_bytes, (bytes.size() / kMaxParts) + 1);
  std::vector<PartClaim> parts((bytes.size() + part_bytes - 1) / part_bytes);
  const auto send = [&](size_t i) {
    const std::string_view part = bytes.substr(i * part_bytes, part_bytes);
    const int number = static_cast<int>(i) + 1;
    parts[i] = {number, upload.PutPart(number, part, Digest(Algorithm::kMd5, part))};
  };
  try {
    ParallelFor(parts.size(), send, kPartsAtOnce);
  } catch (const Error& error) {
    if (error.code() != Code::kBusy) upload.Abort();
    throw;
  }
  std::string refusal = upload.Complete(parts, conditions);
  if (!refusal.empty()) upload.Abort();
  return refusal;
}

void S3Store::Put(const ObjectPath& path, const Content& content, ObjectInfo& info,
                  const Precondition& precondition) const {
  const http::Fields conditions = ConditionsOf(path, precondition);
  const std::string write = ToHex(RandomBytes(8));
  http::Request request = remote_.For("PUT", path);
  remote_.AddPlacement(request, info.placement ? *info.placement : options_.placement_of(path.bucket));
  AddDescription(request, info, write);
  if (content.bytes.size() > options_.part_bytes) {
    CheckWasOwn(path, write, PutInParts(Multipart::Begin(remote_, path, request.headers), content.bytes, conditions));
  } else {
    for (const auto& [name, value] : conditions) request.headers.Add(name, value);
    request.headers.Add("content-md5", ToBase64(content.md5));
    CheckWasOwn(path, write, ErrorCodeOf(remote_.Send(request, content.bytes, {"PreconditionFailed", "NoSuchKey"})));
  }
  info.modified = clock_.Now();
}

std::unique_ptr<Draft> S3Store::Create(const ObjectPath& path) {
  remote_.For("PUT", path);  // Refuses a bad key before its content comes.
  return std::make_unique<HeldDraft>(
      spool_, [this, path](const Content& content, ObjectInfo& info, const Precondition& precondition) {
        nesting_.CheckFolders(path);
        try {
          Put(path, content, info, precondition);
        } catch (const Error& error) {
          if (std::string_view(error.what()).ends_with("InternalError")) nesting_.CheckIsNoFolder(path);
          throw;
        }
      });
}

void S3Store::Delete(const ObjectPath& path, const Precondition& precondition) {
  const http::Fields conditions = ConditionsOf(path, precondition);
  if (!IsPortableKey(path.Uri())) return;
  http::Request request = remote_.For("DELETE", path);
  request.headers = conditions;
  if (remote_.Send(request, {}, {"NoSuchKey", "PreconditionFailed"}).status == 412 && Describe(path))
    Fail(Code::kPreconditionFailed, "the ETag of {} is not the one given", path.Uri());
  cache_.Forget(path.Uri());
}

Listing S3Store::List(const ListQuery& query) { return ListRemote(remote_, query); }

Upload S3Store::BeginUpload(Upload upload) {
  upload.initiated = clock_.Now();
  upload.id = fmt::format("{:012x}{}", EpochMillis(upload.initiated), ToHex(RandomBytes(16)));
  http::Request request = ForWrite(upload.path);
  AddDescription(request, {.headers = upload.headers, .upload_id = upload.id}, upload.id);
  const Multipart stored = Multipart::Begin(remote_, upload.path, request.headers);
  database_.Write([&](db::Transaction& txn) { upload_rows::Insert(txn, {upload, stored.id()}); });
  return upload;
}

Upload S3Store::GetUpload(const ObjectPath& path, const std::string& id) {
  return database_.Read([&](db::Transaction& txn) { return upload_rows::Get(txn, path, id).upload; });
}

Multipart S3Store::Find(const Upload& upload) const {
  return {remote_, upload.path, database_.Read([&](db::Transaction& txn) {
            return upload_rows::Get(txn, upload.path, upload.id).stored_id;
          })};
}

std::unique_ptr<Draft> S3Store::CreatePart(const Upload& upload, int number) {
  const Multipart stored = Find(upload);
  stored.ForPart(number);  // Refuses a bad number before its content comes.
  const auto publish = [this, upload, stored, number](const Content& content, ObjectInfo& info, const Precondition&) {
    info.etag = stored.PutPart(number, content.bytes, content.md5);
    info.modified = clock_.Now();
    if (!info.checksum) return;
    database_.Write(
        [&](db::Transaction& txn) { upload_rows::NoteChecksum(txn, upload, {number, info.etag, info.checksum}); });
  };
  return std::make_unique<HeldDraft>(spool_, publish);
}

std::vector<Part> S3Store::ListParts(const Upload& upload) {
  std::vector<Part> parts = Find(upload).Parts();
  database_.Read([&](db::Transaction& txn) { upload_rows::AddChecksums(txn, upload, parts); });
  return parts;
}

void S3Store::AbortUpload(const Upload& upload) {
  Find(upload).Abort();
  database_.Write([&](db::Transaction& txn) { upload_rows::Delete(txn, upload.id); });
}

// The checksum is checked and returned, but not kept: the store took the object's description at the beginning.
ObjectInfo S3Store::CompleteUpload(const ObjectPath& path, const std::string& id, const Completion& completion,
                                   const Precondition& precondition) {
  std::optional<aws::Checksum> checksum;
  std::optional<Description> made = Describe(path);
  if (!made || id.empty() || made->info.upload_id != id) {
    const Upload upload = GetUpload(path, id);
    checksum = DescribeCompleted(upload, completion, ListParts(upload)).checksum;
    CheckWasOwn(path, id, Find(upload).Complete(completion.parts, ConditionsOf(path, precondition)));
    made = Describe(path);
  }
  database_.Write([&](db::Transaction& txn) { upload_rows::Delete(txn, id); });
  // Another write may have replaced it at once.
  ObjectInfo info =
      made && made->info.upload_id == id ? made->info : ObjectInfo{.etag = MultipartEtag(completion.parts)};
  info.checksum = checksum;
  return info;
}

std::vector<Upload> S3Store::ListUploads(const std::string& bucket) {
  return database_.Read([&](db::Transaction& txn) { return upload_rows::List(txn, bucket); });
}

}  // namespace firn::objects
