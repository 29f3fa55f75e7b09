#include "platform/objects/local/listing.h"

#include <fcntl.h>

#include <algorithm>

#include "platform/objects/local/attributes.h"
#include "platform/objects/local/key_path.h"
#include "platform/objects/local/tree.h"

namespace firn::objects {
namespace {

class Lister {
 public:
  Lister(const File& bucket, const ListQuery& query) : bucket_(bucket), query_(query), after_(query.after) {}

  Listing Run() {
    const size_t slash = query_.prefix.rfind('/');
    if (slash == std::string::npos) {
      Walk({.path = "."});
    } else if (query_.prefix.size() <= kMaxKeyBytes) {
      const std::string folders = query_.prefix.substr(0, slash);
      Walk({.key = folders + "/", .path = Join(NamesOfKey(folders), "/")});
    }
    return std::move(listing_);
  }

 private:
  struct Node {
    std::string key;   // For a folder, the start of every key in it.
    std::string path;  // From the bucket's folder.
    bool is_folder = true;
  };

  // A folder's key ends in a slash, so sorting a folder's nodes by key sorts all that lies below them too.
  void Walk(const Node& folder) {
    std::vector<Node> nodes;
    Gather(folder, nodes);
    // A heap, because a page usually needs only the first few of a large folder.
    std::ranges::make_heap(nodes, std::greater(), &Node::key);
    for (; !nodes.empty() && !listing_.truncated; nodes.pop_back()) {
      std::ranges::pop_heap(nodes, std::greater(), &Node::key);
      const Node& node = nodes.back();
      if (!IsWanted(node)) continue;
      if (node.is_folder) {
        Walk(node);
      } else {
        Emit(node);
      }
    }
  }

  void Gather(const Node& folder, std::vector<Node>& nodes) const {
    const std::optional<File> opened = bucket_.OpenIfPresent(folder.path, O_DIRECTORY);
    if (!opened) return;
    for (const FolderEntry& entry : opened->Entries()) {
      const std::optional<DecodedName> name = DecodeName(entry.name);
      if (!name) continue;
      Node node{.key = folder.key + name->text, .is_folder = entry.kind == EntryKind::kFolder};
      if (node.is_folder && !name->continues) node.key += '/';
      if (!IsWanted(node)) continue;
      node.path = folder.path + "/" + entry.name;
      if (name->continues) {
        Gather(node, nodes);
      } else {
        nodes.push_back(std::move(node));
      }
    }
  }

  bool IsWanted(const Node& node) const {
    const auto leads_to = [&](const std::string& text) { return node.is_folder && text.starts_with(node.key); };
    if (!node.key.starts_with(query_.prefix) && !leads_to(query_.prefix)) return false;
    if (const auto group = CommonPrefix(node.key)) return *group > after_;
    return node.key > after_ || leads_to(after_);
  }

  std::optional<std::string_view> CommonPrefix(std::string_view key) const {
    if (query_.delimiter.empty()) return std::nullopt;
    const size_t at = key.find(query_.delimiter, query_.prefix.size());
    if (at == std::string_view::npos) return std::nullopt;
    return key.substr(0, at + query_.delimiter.size());
  }

  void Emit(const Node& node) {
    ListEntry entry{.key = node.key};
    if (const auto group = CommonPrefix(node.key)) {
      entry.key = *group;
    } else if (const auto file = OpenObjectFile(bucket_, node.path)) {
      entry.info = ReadInfo(*file, Role::kObject);
    } else {
      return;
    }
    listing_.truncated = listing_.entries.size() == query_.limit;
    if (listing_.truncated) return;
    after_ = entry.key;
    listing_.entries.push_back(std::move(entry));
  }

  const File& bucket_;
  const ListQuery& query_;
  std::string after_;
  Listing listing_;
};

}  // namespace

Listing ListFolder(const File& bucket, const ListQuery& query) { return Lister(bucket, query).Run(); }

}  // namespace firn::objects
