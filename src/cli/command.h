#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Commands are described as data, so that only main.cc has to compile the argument parser.
namespace firn::cli {

struct Option {
  enum class Kind { kSwitch, kValue, kRepeated, kPositional, kOptionalPositional, kPositionals };

  Kind kind;
  std::string name;  // Without dashes. Positionals are named in capitals.
  std::string help;
  std::string value_name;
  std::string fallback;  // Only shown in the help.
};

// What was given, by option name.
struct Arguments {
  std::string program;  // As the user called it.
  std::map<std::string, std::vector<std::string>, std::less<>> values;

  bool Has(std::string_view name) const { return values.contains(name); }
  std::vector<std::string> All(std::string_view name) const {
    const auto found = values.find(name);
    return found == values.end() ? std::vector<std::string>() : found->second;
  }
  std::optional<std::string> Find(std::string_view name) const {
    return Has(name) ? std::optional(All(name).back()) : std::nullopt;
  }
  std::string Get(std::string_view name) const { return Find(name).value(); }
};

inline constexpr int kSucceeded = 0;
inline constexpr int kFailed = 1;
inline constexpr int kBadUsage = 2;

struct Command {
  std::string name;
  std::string summary;
  std::string footer;  // Details and examples for --help.
  std::vector<Option> options;
  // Returns the exit status. An Error that it throws is printed, and gives kFailed.
  int (*run)(const Arguments&);
};

Command ServeCommand();
Command EnvCommand();
Command BackupCommand();
Command RestoreCommand();
Command RecoverCommand();
Command SqlCommand();
Command AccountCommand();

}  // namespace firn::cli
