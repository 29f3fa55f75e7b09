#include <fstream>
#include <map>

#include "platform/objects/local/store.h"
#include "support/helpers.h"

namespace firn::objects {
namespace {

using Model = std::map<std::string, std::string>;

class StoreContract : public ::testing::Test {
 protected:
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
  std::unique_ptr<ObjectStore> store = OpenLocalStore(folder.path(), clock);
};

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

TEST_F(StoreContract, BehavesLikeASortedMapWhateverTheKeys) {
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
}

TEST_F(StoreContract, AnOpenObjectKeepsItsBytes) {
  store->Put({"bucket", "k"}, "old");
  const Object opened = store->Open({"bucket", "k"}).value();
  store->Put({"bucket", "k"}, "newer");
  EXPECT_EQ(ReadAll(*opened.bytes, 10), "old");
}

TEST_F(StoreContract, AFileCopiedInWithoutItsAttributeIsAnObject) {
  std::filesystem::create_directories(folder.path() + "/objects/bucket/day=1%2F2");
  std::ofstream(folder.path() + "/objects/bucket/day=1%2F2/f") << "plain";
  EXPECT_EQ(Get("day=1%2F2/f"), "plain");
}

TEST_F(StoreContract, APartDamagedByAPowerCutIsNeverPublished) {
  const Upload upload = store->BeginUpload({.path = {"bucket", "k"}});
  const PartClaim part = PutPart(upload, "content");
  std::fstream(folder.path() + "/uploads/" + upload.id + "/1", std::ios::in | std::ios::out) << "XX";
  store = OpenLocalStore(folder.path(), clock);
  EXPECT_FAILS(store->CompleteUpload(upload.path, upload.id, {{part}}, {}), kBadPart, "damaged");
  store->CompleteUpload(upload.path, upload.id, {{PutPart(upload, "content")}}, {});
  EXPECT_EQ(Get("k"), "content");
}

}  // namespace
}  // namespace firn::objects
