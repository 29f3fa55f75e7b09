#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace firn::ingest {

// Which of a source's tables are wanted, in Maxwell's syntax: "include: shop.public.*, exclude: *.*.log".
class DataFilter {
 public:
  static constexpr std::string_view kEverything = "include: *";

  // Fails with kInvalid.
  explicit DataFilter(std::string_view text);

  // The last rule that matches decides, and without one the table is left out. A rule with fewer parts than the name
  // is about its last ones.
  bool Includes(const std::vector<std::string>& name) const;

 private:
  struct Part {
    std::string pattern;
    bool is_literal = false;
  };
  struct Rule {
    bool includes = false;
    std::vector<Part> parts;
  };

  static Part TakePart(std::string_view& text);

  std::vector<Rule> rules_;
};

}  // namespace firn::ingest
