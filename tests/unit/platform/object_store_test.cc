#include <fcntl.h>

#include <fstream>
#include <map>
#include <set>

#include "platform/db/migrate.h"
#include "platform/objects/local/store.h"
#include "platform/objects/s3/store.h"
#include "platform/objects/s3/upload_rows.h"
#include "platform/objects/tiered/store.h"
#include "support/backends.h"
#include "support/helpers.h"

namespace firn::objects {
namespace {

using Model = std::map<std::string, std::string>;

constexpr uint64_t kCacheBytes = 8 << 20;

enum class Backend { kLocal, kTiered, kRemote };

class StoreContract : public ::testing::TestWithParam<Backend> {
 protected:
  StoreContract() { Restart(); }

  void Restart() {
    tiered.reset();
    hot = GetParam() == Backend::kRemote ? OpenRemote() : OpenLocalStore(folder.path(), clock);
    store = hot.get();
    if (GetParam() == Backend::kTiered) store = &tiered.emplace(*hot, *cold);
  }

  std::unique_ptr<ObjectStore> OpenRemote() {
    db::Migrate(*database, std::array{upload_rows::kSchema});
    const aws::Credentials key{testing::Variable("FIRN_TEST_STORAGE_KEY"),
                               testing::Variable("FIRN_TEST_STORAGE_SECRET")};
    const RemoteOptions remote{{"store", prefix}, testing::StoreEndpoint(), "", {key, "", "us-east-1"}};
    return std::make_unique<S3Store>(S3Options{remote, folder.path(), kCacheBytes, kMinPartBytes}, *database, clock);
  }

  // Sends the object to the other tier, if the store has two.
  void Move(const std::string& key) {
    const std::optional<Object> object = store->Open({"bucket", key});
    if (!tiered || !object) return;
    ASSERT_TRUE(tiered->MoveToHot({"bucket", key}) || tiered->MoveToCold({"bucket", key}, object->info));
  }

  void PutIf(const std::string& key, std::string_view content, const Precondition& precondition) {
    const auto draft = store->Create({"bucket", key});
    TextSource source(content);
    draft->Append(source);
    draft->Publish(precondition);
  }

  std::optional<std::string> Get(const std::string& key) {
    const std::optional<Object> object = store->Open({"bucket", key});
    return object ? std::optional(ReadAll(*object->bytes, SIZE_MAX)) : std::nullopt;
  }

  std::vector<std::string> ListInPages(ListQuery query) {
    std::vector<std::string> keys;
    for (bool more = true; more;) {
      const Listing page = store->List(query);
      for (const ListEntry& entry : page.entries) keys.push_back(query.after = entry.key);
      more = page.truncated;
    }
    return keys;
  }

  PartClaim PutPart(const Upload& upload, std::string_view content) {
    const auto draft = store->CreatePart(upload, 1);
    TextSource source(content);
    draft->Append(source);
    return {1, draft->Publish({}).etag};
  }

  testing::TempFolder folder;
  testing::ManualClock clock;
  const std::string prefix = NewUuid();
  std::unique_ptr<db::Database> database = testing::OpenDatabase(folder.path() + "/db");
  std::unique_ptr<ObjectStore> hot;
  std::unique_ptr<ObjectStore> cold = OpenLocalStore(folder.path() + "/cold", clock);
  std::optional<TieredStore> tiered;
  ObjectStore* store = nullptr;
};

// What only a store on local disk promises.
class LocalContract : public StoreContract {};

std::vector<Backend> AllBackends() {
  std::vector backends = {Backend::kLocal, Backend::kTiered};
  if (!testing::StoreEndpoint().empty()) backends.push_back(Backend::kRemote);
  return backends;
}

std::string NameOf(const ::testing::TestParamInfo<Backend>& test) {
  return std::array{"Local", "Tiered", "Remote"}.at(test.index);
}

INSTANTIATE_TEST_SUITE_P(Stores, StoreContract, ::testing::ValuesIn(AllBackends()), NameOf);
INSTANTIATE_TEST_SUITE_P(Stores, LocalContract, ::testing::Values(Backend::kLocal, Backend::kTiered), NameOf);

std::string AwkwardKey(testing::Dice& dice) {
  const std::vector<std::string> pieces = {"a",
                                           "a",
                                           "b",
                                           "/",
                                           "/",
                                           "/",
                                           ".",
                                           "..",
                                           "^",
                                           "^=",
                                           "^+",
                                           "-",
                                           "0",
                                           "\u5546",
                                           std::string(1, '\0'),
                                           std::string(253, 'x')};
  std::string key;
  for (size_t count = 1 + dice.Below(4); count > 0; --count) key += dice.Pick(pieces);
  return key;
}

std::vector<std::string> ListModel(const Model& model, const ListQuery& query) {
  std::vector<std::string> keys;
  for (const auto& [key, content] : model) {
    if (!key.starts_with(query.prefix)) continue;
    const size_t cut = query.delimiter.empty() ? std::string::npos : key.find(query.delimiter, query.prefix.size());
    const std::string entry = cut == std::string::npos ? key : key.substr(0, cut + query.delimiter.size());
    if (entry > query.after && (keys.empty() || keys.back() != entry)) keys.push_back(entry);
  }
  return keys;
}

TEST_P(LocalContract, BehavesLikeASortedMapWhateverTheKeys) {
  testing::Dice dice(3);
  Model model;
  for (int step = 0; step < 1200; ++step) {
    const std::string key = AwkwardKey(dice);
    if (dice.OneIn(3)) {
      store->Delete({"bucket", key}, {});
      model.erase(key);
      ASSERT_FALSE(Get(key));
    } else {
      store->Put({"bucket", key}, model[key] = std::to_string(step));
    }
    if (dice.OneIn(3)) Move(key);
    const ListQuery query{"bucket", dice.OneIn(3) ? "" : key.substr(0, dice.Below(key.size() + 1)),
                          dice.Pick<std::string>({"", "/", "/", "a", "//"}), dice.OneIn(2) ? "" : AwkwardKey(dice),
                          1 + dice.Below(60)};
    if (step % 4 != 0) continue;
    ASSERT_EQ(ListInPages(query), ListModel(model, query)) << "step " << step;
  }
  for (const auto& [key, content] : model) {
    EXPECT_EQ(Get(key), content);
    store->Delete({"bucket", key}, {});
  }
  EXPECT_TRUE(std::filesystem::is_empty(folder.path() + "/objects"));
  EXPECT_TRUE(cold->List({.bucket = "bucket"}).entries.empty());
}

TEST_P(StoreContract, AKeyThatIsAlsoAFolderIsKeptOrRefused) {
  const auto put_both = [&](const std::string& first, const std::string& second) {
    store->Put({"bucket", first}, first);
    try {
      store->Put({"bucket", second}, second);
      EXPECT_EQ(Get(second), second);
    } catch (const Error& error) {
      EXPECT_EQ(GetParam(), Backend::kRemote);
      EXPECT_NE(std::string(error.what()).find("both an object and a folder"), std::string::npos) << error.what();
    }
    EXPECT_EQ(Get(first), first);
  };
  put_both("a", "a/b/c");
  put_both("m/", "m//k");
  put_both("z/b", "z");
}

TEST_P(StoreContract, OddKeysStayApartAndInTheirBucket) {
  const std::set<std::string> keys = {"../other/k", "./k",  "k",  "d/",         "d/!",   "e//k",
                                      "d/.!",       "d/..", "/k", "a b+c%2F?#", "\u5546"};
  for (const std::string& key : keys) store->Put({"bucket", key}, key);
  for (const std::string& key : keys) EXPECT_EQ(Get(key), key);
  EXPECT_FALSE(store->Open({"other", "k"}));
  EXPECT_FALSE(Get("d"));
  const std::vector<std::string> listed = ListInPages({.bucket = "bucket", .limit = 2});
  EXPECT_EQ(std::multiset(listed.begin(), listed.end()), std::multiset(keys.begin(), keys.end()));
  for (const std::string& key : keys) store->Delete({"bucket", key}, {});
  EXPECT_TRUE(store->List({.bucket = "bucket"}).entries.empty());
}

TEST_P(StoreContract, ListingsComeInPagesOfAnySize) {
  Model model;
  for (int n = 1000; n < 2100; ++n) model[n < 2050 ? fmt::format("flat/{}", n) : fmt::format("tree/{}/{}", n % 7, n)];
  for (const auto& [key, content] : model) store->Put({"bucket", key}, content);
  for (const ListQuery& query : std::vector<ListQuery>{{"bucket", "", "", "", 5000},
                                                       {"bucket", "", "", "flat/1500", 333},
                                                       {"bucket", "", "/", "", 1},
                                                       {"bucket", "tree/", "/", "", 2},
                                                       {"bucket", "tree/", "/", "tree/3/2054", 9},
                                                       {"bucket", "flat/19", "/", "a", 30},
                                                       {"bucket", "none", "", "", 1}}) {
    EXPECT_EQ(ListInPages(query), ListModel(model, query)) << query.prefix << " after " << query.after;
  }
}

TEST_P(StoreContract, ALargeObjectReadsAlikeInAnyRangeAndKeepsItsDescription) {
  testing::Dice dice(1);
  std::string content((11 << 20) + 5, '\0');
  for (char& byte : content) byte = static_cast<char>(dice.Bits());
  const ObjectInfo written = store->Put({"bucket", "k"}, content, {{"x-amz-meta-note", "\u5546"}});
  EXPECT_FAILS(PutIf("k", content, {.must_be_absent = true}), kPreconditionFailed, "bucket/k");
  const Object object = store->Open({"bucket", "k"}).value();
  EXPECT_EQ(std::tie(object.info.size, object.info.etag, object.info.headers),
            std::tie(written.size, written.etag, written.headers));
  for (int turn = 0; turn < 100; ++turn) {
    const size_t offset = dice.Below(content.size());
    std::string range(std::min(content.size() - offset, dice.Below(size_t{1} << dice.Below(23))), '\0');
    object.bytes->ReadAt(offset, range);
    ASSERT_TRUE(range == content.substr(offset, range.size())) << offset;
  }
  if (GetParam() != Backend::kRemote) return;
  uint64_t cached_bytes = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder.path() + "/cache"))
    cached_bytes += static_cast<uint64_t>(File::Open(file.path(), O_RDONLY).Status().st_blocks) * 512;
  EXPECT_LE(cached_bytes, kCacheBytes + (1 << 20));
}

TEST_P(StoreContract, AnUploadOutlivesARestartAndCanBeAborted) {
  const Upload upload = store->BeginUpload({.path = {"bucket", "k"}, .headers = {{"content-type", "text/plain"}}});
  const PartClaim part = PutPart(upload, "content");
  Restart();
  EXPECT_EQ(store->ListUploads("bucket").at(0).headers, upload.headers);
  EXPECT_EQ(store->ListParts(upload).at(0).info.etag, part.etag);
  EXPECT_FAILS(store->GetUpload({"bucket", "other"}, upload.id), kNoSuchUpload, upload.id);
  EXPECT_FAILS(store->CompleteUpload(upload.path, upload.id, {{{1, "wrong"}}}, {}), kBadPart, "part 1");
  store->AbortUpload(upload);
  EXPECT_TRUE(store->ListUploads("bucket").empty());
  EXPECT_FAILS(store->CompleteUpload(upload.path, upload.id, {{part}}, {}), kNoSuchUpload, upload.id);
  EXPECT_FALSE(Get("k"));
}

TEST_P(StoreContract, ConditionsSeeTheObjectWhereverItIs) {
  const std::string etag = store->Put({"bucket", "k"}, "old").etag;
  Move("k");
  EXPECT_FAILS(PutIf("k", "new", {.must_be_absent = true}), kPreconditionFailed, "bucket/k");
  EXPECT_FAILS(PutIf("k", "new", {.must_match = "other"}), kPreconditionFailed, "ETag");
  EXPECT_FAILS(store->Delete({"bucket", "k"}, {.must_match = "other"}), kPreconditionFailed, "ETag");
  EXPECT_EQ(Get("k"), "old");
  PutIf("k", "new", {.must_match = etag});
  Move("k");
  EXPECT_EQ(Get("k"), "new");
  store->Delete({"bucket", "k"}, {.must_match = "*"});
  EXPECT_FAILS(PutIf("k", "new", {.must_match = "*"}), kNoSuchObject, "does not exist");
}

TEST_P(StoreContract, ACompletionCanBeRepeated) {
  const Upload upload = store->BeginUpload({.path = {"bucket", "k"}});
  const Completion completion{{PutPart(upload, "content")}};
  const std::string etag = store->CompleteUpload(upload.path, upload.id, completion, {.must_be_absent = true}).etag;
  Move("k");
  EXPECT_EQ(store->CompleteUpload(upload.path, upload.id, completion, {.must_be_absent = true}).etag, etag);
  EXPECT_EQ(Get("k"), "content");
}

TEST_P(LocalContract, AStartRemovesOnlyItsOwnLeftovers) {
  const std::string own = folder.path() + "/spool/" + NewUuid();
  const std::array others = {folder.path() + "/spool/mail", folder.path() + "/uploads/photo"};
  for (const std::string& path : {own, others[0], others[1]}) std::ofstream(path) << "content";
  Restart();
  EXPECT_FALSE(std::filesystem::exists(own));
  for (const std::string& path : others) EXPECT_TRUE(std::filesystem::exists(path)) << path;
}

TEST_P(StoreContract, AnOpenObjectKeepsItsBytes) {
  store->Put({"bucket", "k"}, "old");
  Move("k");
  const Object opened = store->Open({"bucket", "k"}).value();
  store->Put({"bucket", "k"}, "newer");
  EXPECT_EQ(ReadAll(*opened.bytes, 10), "old");
}

TEST_P(LocalContract, AFileCopiedInWithoutItsAttributeIsAnObject) {
  std::filesystem::create_directories(folder.path() + "/objects/bucket/day=1%2F2");
  std::ofstream(folder.path() + "/objects/bucket/day=1%2F2/f") << "plain";
  Move("day=1%2F2/f");
  EXPECT_EQ(Get("day=1%2F2/f"), "plain");
}

TEST_P(LocalContract, APartDamagedByAPowerCutIsNeverPublished) {
  const Upload upload = store->BeginUpload({.path = {"bucket", "k"}});
  const PartClaim part = PutPart(upload, "content");
  std::fstream(folder.path() + "/uploads/" + upload.id + "/1", std::ios::in | std::ios::out) << "XX";
  Restart();
  EXPECT_FAILS(store->CompleteUpload(upload.path, upload.id, {{part}}, {}), kBadPart, "damaged");
  store->CompleteUpload(upload.path, upload.id, {{PutPart(upload, "content")}}, {});
  EXPECT_EQ(Get("k"), "content");
}

}  // namespace
}  // namespace firn::objects
