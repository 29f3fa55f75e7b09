#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// How keys become paths. Ordinary keys stay as they are, so the data can be read without Firn; '^' marks the rest:
//
//   ^XX      a byte: '^' itself, NUL, and the dots of "." and ".."
//   ^        an empty segment
//   name^+   a folder that holds the rest of a segment too long for one name
//   name^=   the file "name", set aside because a folder has its name
namespace firn::objects {

inline constexpr std::string_view kSetAsideMark = "^=";

// The names of the folders and then the file. None can leave its parent.
std::vector<std::string> NamesOfKey(std::string_view key);

struct DecodedName {
  std::string text;
  bool continues = false;  // The segment goes on inside this folder.
};

// Nothing for a name that no key leads to.
std::optional<DecodedName> DecodeName(std::string_view name);

}  // namespace firn::objects
