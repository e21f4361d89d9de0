// Makes the shell's completion script from the parser, so that the two cannot drift apart.
#pragma once

#include <CLI/CLI.hpp>
#include <string>

#include "model/lab/catalog.hpp"
#include "support/text.hpp"

namespace warplab {

// For bash, and for zsh through its bashcompinit. It is in a header because CLI11 is slow to
// compile, and only parser.cpp includes it.
inline std::string completion_script_for(const CLI::App& app) {
  const std::vector<std::string> labs = lab_names();
  std::string commands;
  std::string cases;
  for (const CLI::App* command : app.get_subcommands({})) {
    if (command->get_group().empty()) continue;
    std::string flags;
    std::string first;
    for (const CLI::Option* option : command->get_options()) {
      for (const std::string& name : option->get_lnames()) flags += " --" + name;
      if (option->get_name() == "LAB") first = "$labs";
      if (option->get_name() == "KIND") first = "student gradescope";
    }
    commands += " " + command->get_name();
    cases += "    " + command->get_name() + ") flags=\"" + flags.substr(1) + "\" first=\"" + first +
             "\" ;;\n";
  }
  return R"sh(# shellcheck shell=bash
if [[ -n ${ZSH_VERSION:-} ]]; then autoload -U +X bashcompinit && bashcompinit; fi
_warplab() {
  local word=${COMP_WORDS[COMP_CWORD]} words="" flags="" first="" labs=")sh" +
         join(labs, " ") + R"sh("
  case ${COMP_WORDS[1]} in
)sh" + cases +
         R"sh(  esac
  if ((COMP_CWORD == 1)); then words=")sh" +
         commands.substr(1) + R"sh("
  elif [[ ${COMP_WORDS[COMP_CWORD - 1]} == --lab ]]; then words=$labs
  elif [[ ${COMP_WORDS[COMP_CWORD - 1]} == --on ]]; then words="gpu simulator"
  elif [[ $word == -* ]]; then words=$flags
  elif ((COMP_CWORD == 2)); then words=$first
  fi
  # shellcheck disable=SC2207
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _warplab warplab lab ./lab
)sh";
}

}  // namespace warplab
