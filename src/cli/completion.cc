#include "cli/completion.h"

#include "cli/shell.h"
#include "platform/base/error.h"
#include "platform/base/text.h"

namespace firn::cli {
namespace {

bool IsFlag(const Option& option) {
  using enum Option::Kind;
  return option.kind == kSwitch || option.kind == kValue || option.kind == kRepeated;
}

std::string FlagsOf(const Command& command) {
  std::string flags = "--help";
  for (const Option& option : command.options) {
    if (IsFlag(option)) flags += " --" + option.name;
  }
  return flags;
}

// Where it offers nothing, bash offers files.
std::string ForBash(const std::vector<Command>& commands) {
  std::string names;
  std::string cases;
  for (const Command& command : commands) {
    names += command.name + " ";
    cases += fmt::format("    {}) offers='{}' ;;\n", command.name, FlagsOf(command));
  }
  return fmt::format(R"sh(_firn() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} offers=
  if ((COMP_CWORD == 1)); then
    offers='{}--help --version'
  elif [[ $word == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{}    esac
  fi
  COMPREPLY=($(compgen -W "$offers" -- "$word"))
}}
complete -o default -F _firn firn
)sh",
                     names, cases);
}

std::string ForZsh(const std::vector<Command>& commands) {
  std::string described;
  std::string cases;
  for (const Command& command : commands) {
    described += fmt::format("    {}\n", ShellWord(command.name + ":" + command.summary));
    cases += fmt::format("    {}) compadd -- {} ;;\n", command.name, FlagsOf(command));
  }
  return fmt::format(R"sh(#compdef firn
_firn() {{
  local -a described=(
{}  )
  if ((CURRENT == 2)); then
    _describe command described
  elif [[ $PREFIX == -* ]]; then
    case $words[2] in
{}    esac
  else
    _files
  fi
}}
if [[ $funcstack[1] == _firn ]]; then _firn "$@"; else compdef _firn firn; fi
)sh",
                     described, cases);
}

std::string ForFish(const std::vector<Command>& commands) {
  std::string script;
  for (const Command& command : commands) {
    script += fmt::format("complete -c firn -n __fish_use_subcommand -f -a {} -d {}\n", command.name,
                          ShellWord(command.summary));
    for (const Option& option : command.options) {
      if (!IsFlag(option)) continue;
      script += fmt::format("complete -c firn -n '__fish_seen_subcommand_from {}' -l {}{} -d {}\n", command.name,
                            option.name, option.kind == Option::Kind::kSwitch ? "" : " -r", ShellWord(option.help));
    }
  }
  return script;
}

}  // namespace

std::string CompletionScript(std::string_view shell, const std::vector<Command>& commands) {
  if (shell == "bash") return ForBash(commands);
  if (shell == "zsh") return ForZsh(commands);
  if (shell == "fish") return ForFish(commands);
  Fail(Code::kInvalid, "the shell must be bash, zsh or fish, not {}", Excerpt(shell));
}

}  // namespace firn::cli
