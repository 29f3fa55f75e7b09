#pragma once

#include <map>
#include <string>
#include <vector>

#include "sql/queries/scope.h"

namespace firn::sql::queries {

// The window functions of a select list or an ORDER BY, which are computed as columns before it.
class Windows {
 public:
  Windows(const std::vector<NamedWindow>& named, Translation& translation);

  // What follows the call's OVER.
  std::string Print(const Expr& call, QueryScope& scope) const;
  // Returns the column that will hold the value.
  Typed Add(const Typed& value, Position at);

  const std::vector<std::string>& definitions() const { return definitions_; }

 private:
  // The windows that give each part.
  struct Parts {
    const Window* partition = nullptr;
    const Window* order = nullptr;
    const Window* frame = nullptr;
  };

  Parts Resolve(const Window& window) const;

  Translation& translation_;
  std::map<std::string, Parts> named_;
  std::vector<std::string> definitions_;
};

// Such as "v1 DESC NULLS LAST".
std::string SortText(std::string_view value, const SortKey& key);

}  // namespace firn::sql::queries
