#include "platform/objects/s3/listing.h"

#include <algorithm>

#include "platform/base/encoding.h"
#include "platform/base/error.h"
#include "platform/objects/s3/keys.h"

namespace firn::objects {
namespace {

constexpr size_t kPageKeys = 1000;

// Nothing for a key that is outside the root.
std::optional<std::string> Within(const std::string& root, std::string_view listed, bool is_encoded) {
  std::string key(listed);
  if (is_encoded) {
    std::ranges::replace(key, '+', ' ');
    key = PercentDecode(key).value_or("");
  }
  return key.starts_with(root) && key != root ? std::optional(key.substr(root.size())) : std::nullopt;
}

std::vector<ListEntry> EntriesOf(const aws::XmlElement& page, const std::string& root) {
  const bool is_encoded = page.Find("EncodingType") == "url";
  std::vector<ListEntry> entries;
  bool has_prefixes = false;
  for (const aws::XmlElement& item : page.children) {
    const bool is_prefix = item.name == "CommonPrefixes";
    if (!is_prefix && item.name != "Contents") continue;
    const std::optional<std::string> key = Within(root, item.Get(is_prefix ? "Prefix" : "Key"), is_encoded);
    if (key && is_prefix) entries.push_back({UnescapePrefix(*key)});
    has_prefixes = has_prefixes || is_prefix;
    // A key that ends in a slash is a store's own mark for a folder.
    if (!key || is_prefix || key->ends_with('/')) continue;
    entries.push_back({UnescapeKey(*key), ObjectInfo{.size = ParseInteger<uint64_t>(item.Get("Size")).value(),
                                                     .modified = ParseListedTime(item.Get("LastModified")),
                                                     .etag = Unquoted(item.Get("ETag"))}});
  }
  if (has_prefixes) std::ranges::sort(entries, {}, &ListEntry::key);
  return entries;
}

}  // namespace

Listing ListRemote(const Remote& remote, const ListQuery& query) {
  if (!query.delimiter.empty() && query.delimiter != "/")
    Fail(Code::kNotImplemented, "in this store, the only delimiter is /");
  if (!IsPortableKey(query.prefix) || !IsUtf8(query.prefix)) return {};
  const std::string root = remote.PrefixOf(query.bucket);
  const bool after_folder = !query.delimiter.empty() && query.after.ends_with('/') && query.after != query.prefix;
  Listing listing;
  std::optional<std::string> token;
  do {
    http::Request request = remote.ForRoot();
    request.query.Add("list-type", "2");
    request.query.Add("encoding-type", "url");
    request.query.Add("prefix", root + EscapePrefix(query.prefix));
    request.query.Add("max-keys", std::to_string(std::min(query.limit - listing.entries.size(), kPageKeys - 1) + 1));
    if (!query.delimiter.empty()) request.query.Add("delimiter", query.delimiter);
    if (token) {
      request.query.Add("continuation-token", *token);
    } else if (query.after >= query.prefix && !query.after.empty()) {
      request.query.Add("start-after", root + (after_folder ? EscapePrefix(query.after) : EscapeKey(query.after)));
    }
    const aws::XmlElement page = aws::ParseXml(remote.Send(request).body, "ListBucketResult");
    for (ListEntry& entry : EntriesOf(page, root)) {
      const bool was_passed = entry.key == query.after || (!entry.info && query.after.starts_with(entry.key));
      if (!was_passed && entry.key.starts_with(query.prefix)) listing.entries.push_back(std::move(entry));
    }
    token.reset();
    if (page.Find("IsTruncated") == "true") token = page.Get("NextContinuationToken");
  } while (token && listing.entries.size() <= query.limit);
  listing.truncated = listing.entries.size() > query.limit;
  if (listing.truncated) listing.entries.resize(query.limit);
  return listing;
}

}  // namespace firn::objects
