#include "platform/objects/local/copy.h"

#include <fcntl.h>

#include <mutex>

#include "platform/base/encoding.h"
#include "platform/base/error.h"
#include "platform/base/parallel.h"
#include "platform/objects/local/tree.h"

namespace firn::objects {
namespace {

// A page of a listing reads its whole folder, so pages are large.
constexpr size_t kPageEntries = 20'000;
constexpr size_t kThreads = 8;

void Copy(const ObjectPath& path, const Object& object, ObjectStore& to) {
  const std::unique_ptr<Draft> draft = to.Create(path);
  RangeSource content(*object.bytes, 0, object.info.size);
  draft->Append(content);
  ObjectInfo& info = draft->Seal();
  // The ETag of an object that came whole is its MD5.
  if (object.info.etag.find('-') == std::string::npos && object.info.etag != info.etag)
    Fail(Code::kCorrupt, "it does not match its ETag");
  info = object.info;
  draft->Publish({});
}

}  // namespace

Copied CopyLocalObjects(const std::string& folder, ObjectStore& to,
                        const std::function<bool(const ObjectPath&)>& is_wanted) {
  const Tree tree(File::Open(folder + "/objects", O_DIRECTORY));
  std::mutex mutex;
  Copied copied;
  const auto copy = [&](const ObjectPath& path) {
    try {
      const std::optional<Object> object = is_wanted(path) ? tree.Open(path) : std::nullopt;
      if (!object) return;
      Copy(path, *object, to);
      const std::scoped_lock lock(mutex);
      copied.Add({1, object->info.size});
    } catch (const Error& error) {
      throw error.Within("cannot copy " + path.Uri());
    }
  };
  for (const FolderEntry& entry : File::Open(folder + "/objects", O_DIRECTORY).Entries()) {
    ListQuery query{.bucket = entry.name, .limit = kPageEntries};
    for (bool more = true; more;) {
      const Listing page = tree.List(query);
      ParallelFor(page.entries.size(), [&](size_t i) { copy({entry.name, page.entries[i].key}); }, kThreads);
      more = page.truncated;
      if (more) query.after = page.entries.back().key;
    }
  }
  return copied;
}

}  // namespace firn::objects
