#include "platform/objects/local/uploads.h"

#include <fcntl.h>

#include <algorithm>
#include <tuple>

#include "platform/base/encoding.h"
#include "platform/base/random.h"
#include "platform/objects/completion.h"
#include "platform/objects/local/attributes.h"
#include "platform/objects/upload_text.h"

namespace firn::objects {
namespace {

constexpr const char* kDescription = "upload.json";
constexpr size_t kMaxDescriptionBytes = 1 << 20;
constexpr size_t kIdLength = 44;

bool IsUploadId(const std::string& text) { return text.size() == kIdLength && FromHex(text); }

void CheckIntact(File file, const PartClaim& part) {
  const FileBytes bytes(std::move(file));
  RangeSource source(bytes, 0, bytes.size());
  const auto md5 = Hasher::For(Algorithm::kMd5);
  std::string block(1 << 20, '\0');
  while (const size_t count = source.Read(block)) md5->Update({block.data(), count});
  if (ToHex(md5->Finish()) != part.etag) Fail(Code::kBadPart, "part {} was damaged; upload it again", part.number);
}

}  // namespace

Uploads::Uploads(File root, const File& spool, Tree& tree, const Clock& clock)
    : root_(std::move(root)), spool_(spool), tree_(tree), clock_(clock), process_mark_(ToHex(RandomBytes(8))) {
  for (const FolderEntry& entry : root_.Entries()) {
    if (IsUploadId(entry.name) && !Find(entry.name))
      root_.RemoveTree(entry.name);  // Half begun or half removed at a crash.
  }
}

Upload Uploads::Begin(Upload upload) {
  CheckKey(upload.path.key);
  CheckHeadersFit(upload.headers);
  upload.initiated = clock_.Now();
  upload.id = fmt::format("{:012x}{}{}", EpochMillis(upload.initiated), ToHex(RandomBytes(8)), process_mark_);
  SpoolFile description(spool_);
  description.file().Write(PrintUpload(upload));
  root_.MakeFolder(upload.id);
  description.MoveTo(FolderOf(upload), kDescription);
  return upload;
}

std::optional<Upload> Uploads::Find(const std::string& id) const {
  if (!IsUploadId(id)) return std::nullopt;
  std::optional<File> file = root_.OpenIfPresent(id + "/" + kDescription, O_RDONLY);
  if (!file) return std::nullopt;
  const std::string text = ReadAll(FileBytes(std::move(*file)), kMaxDescriptionBytes);
  try {
    return ReadUpload(id, text);
  } catch (const Error&) {
    return std::nullopt;  // Torn by a power cut: the client has to begin again.
  }
}

Upload Uploads::Get(const ObjectPath& path, const std::string& id) const {
  std::optional<Upload> upload = Find(id);
  if (!upload || upload->path != path) FailAsUnknownUpload(id);
  return std::move(*upload);
}

File Uploads::FolderOf(const Upload& upload) const {
  std::optional<File> folder = root_.OpenIfPresent(upload.id, O_DIRECTORY);
  if (!folder) FailAsUnknownUpload(upload.id);
  return std::move(*folder);
}

std::unique_ptr<Draft> Uploads::CreatePart(const Upload& upload, int number) {
  if (number < 1 || number > kMaxParts) Fail(Code::kInvalid, "a part number must be 1 to {}", kMaxParts);
  const auto publish = [this, upload, number](SpoolFile& content, ObjectInfo& info, const Precondition&) {
    info.modified = clock_.Now();
    WriteInfo(content.file(), Role::kPart, info);
    const auto lock = upload_locks_.Lock(upload.id);
    content.MoveTo(FolderOf(upload), std::to_string(number));
  };
  return std::make_unique<SpooledDraft>(spool_, publish);
}

std::vector<Part> Uploads::ListParts(const Upload& upload) const {
  const File folder = FolderOf(upload);
  std::vector<Part> parts;
  for (const FolderEntry& entry : folder.Entries()) {
    const std::optional<int> number = ParseInteger<int>(entry.name);
    const std::optional<File> file = number ? folder.OpenIfPresent(entry.name, O_RDONLY) : std::nullopt;
    if (number && file) parts.push_back({*number, ReadInfo(*file, Role::kPart)});
  }
  std::ranges::sort(parts, {}, &Part::number);
  return parts;
}

void Uploads::Abort(const Upload& upload) {
  const auto lock = upload_locks_.Lock(upload.id);
  Remove(Get(upload.path, upload.id));
}

// The description goes first, so that a crash half-way leaves no upload with only some of its parts.
void Uploads::Remove(const Upload& upload) const {
  root_.RemoveTree(upload.id + "/" + kDescription);
  root_.RemoveTree(upload.id);
}

ObjectInfo Uploads::Complete(const ObjectPath& path, const std::string& id, const Completion& completion,
                             const Precondition& precondition) {
  const auto lock = upload_locks_.Lock(id);
  if (const std::optional<Object> made = tree_.Open(path); made && !id.empty() && made->info.upload_id == id) {
    if (const std::optional<Upload> left_over = Find(id)) Remove(*left_over);
    if (made->info.etag != MultipartEtag(completion.parts)) FailAsUnknownUpload(id);
    return made->info;
  }
  const Upload upload = Get(path, id);
  ObjectInfo info = DescribeCompleted(upload, completion, ListParts(upload));
  info.modified = clock_.Now();
  tree_.Publish(path, *Assemble(upload, completion.parts), info, precondition);
  Remove(upload);
  return info;
}

std::unique_ptr<SpoolFile> Uploads::Assemble(const Upload& upload, const std::vector<PartClaim>& parts) const {
  const File folder = FolderOf(upload);
  const auto open = [&](const PartClaim& part) { return folder.OpenAt(std::to_string(part.number), O_RDONLY); };
  if (!upload.id.ends_with(process_mark_)) {
    for (const PartClaim& part : parts) CheckIntact(open(part), part);
  }
  if (parts.size() == 1) return std::make_unique<SpoolFile>(spool_, folder, std::to_string(parts[0].number));
  auto whole = std::make_unique<SpoolFile>(spool_);
  for (const PartClaim& part : parts) {
    const File file = open(part);
    whole->AppendFile(file, static_cast<uint64_t>(file.Status().st_size));
  }
  return whole;
}

std::vector<Upload> Uploads::List(const std::string& bucket) const {
  std::vector<Upload> uploads;
  for (const FolderEntry& entry : root_.Entries()) {
    std::optional<Upload> upload = Find(entry.name);
    if (upload && upload->path.bucket == bucket) uploads.push_back(std::move(*upload));
  }
  std::ranges::sort(uploads, {}, [](const Upload& upload) { return std::tie(upload.path.key, upload.id); });
  return uploads;
}

}  // namespace firn::objects
