#include "app/config_file.h"

#include <fcntl.h>
#include <toml++/toml.h>

#include <algorithm>

#include "app/config.h"
#include "platform/base/error.h"
#include "platform/base/file.h"

namespace firn::app {
namespace {

constexpr size_t kMaxFileBytes = 1 << 20;

// Elsewhere a boolean is a mistake: `cold-storage = false` must not name a folder.
bool TakesBoolean(const std::string& name) {
  return std::ranges::any_of(Settings(),
                             [&](const Setting& one) { return one.name == name && one.value_name == "BOOL"; });
}

std::string Spell(const std::string& name, const toml::node& node, const std::string& path) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* number = node.as_integer()) return std::to_string(number->get());
  if (const auto* flag = node.as_boolean()) {
    if (!TakesBoolean(name))
      Fail(Code::kInvalid, "{}, line {}: {} takes no boolean", path, node.source().begin.line, name);
    return flag->get() ? "true" : "false";
  }
  const toml::array* list = node.as_array();
  if (list == nullptr) {
    Fail(Code::kInvalid, "{}, line {}: a value must be a string, a whole number, a boolean or a list", path,
         node.source().begin.line);
  }
  std::vector<std::string> items;
  for (const toml::node& item : *list) items.push_back(Spell(name, item, path));
  return Join(items, ",");
}

void Flatten(const toml::table& table, const std::string& prefix, const std::string& path, StringMap& values) {
  for (const auto& [key, node] : table) {
    std::string name = prefix + std::string(key.str());
    std::ranges::replace(name, '_', '-');
    if (const toml::table* section = node.as_table()) {
      Flatten(*section, name + "-", path, values);
    } else if (!values.emplace(name, Spell(name, node, path)).second) {
      Fail(Code::kInvalid, "{}, line {}: {} is set twice", path, node.source().begin.line, name);
    }
  }
}

}  // namespace

StringMap ReadConfigFile(const std::string& path) {
  FileSource file(File::Open(path, O_RDONLY));
  const std::string text = ReadAll(file, kMaxFileBytes);
  if (text.find('\0') != std::string::npos) Fail(Code::kInvalid, "{} looks like UTF-16; save it as UTF-8", path);
  StringMap values;
  try {
    Flatten(toml::parse(text), "", path, values);
  } catch (const toml::parse_error& error) {
    Fail(Code::kInvalid, "{}, line {}: {}", path, error.source().begin.line, error.description());
  }
  return values;
}

}  // namespace firn::app
