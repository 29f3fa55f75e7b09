#pragma once

#include <optional>
#include <string>
#include <vector>

namespace firn::catalog {

// Pages go by name, not by position, so nothing is skipped or repeated when the list changes between them.
struct PageRequest {
  std::string prefix;
  std::string token;  // Empty for the first page.
  size_t limit = 1000;

  // The last key of the page before, or empty. Fails with kInvalid for a token that Firn did not issue.
  std::string After() const;
  // Names on this page and later ones are >= Lowest() and < Beyond().
  std::string Lowest() const;
  std::string Beyond() const { return prefix + "~"; }
};

std::string PageToken(const std::string& last_key);

template <typename T>
struct Page {
  std::vector<T> items;
  std::optional<std::string> next_token;
};

// The query must have asked for one row more than the limit.
template <typename T, typename KeyOf>
Page<T> MakePage(std::vector<T> rows, const PageRequest& request, const KeyOf& key_of) {
  if (rows.size() <= request.limit) return {std::move(rows)};
  rows.pop_back();
  std::string token = PageToken(key_of(rows.back()));
  return {std::move(rows), std::move(token)};
}

}  // namespace firn::catalog
