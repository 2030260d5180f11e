// Completion scripts for bash, zsh and fish.
#include <fmt/ranges.h>

#include <algorithm>

#include "app/cli/reference/reference.h"

namespace seamline::cli {
namespace {

enum class Paths { none, folders, files };

/// What may be typed as a value.
struct Offer {
  std::string words;  ///< Between spaces, and meaning nothing to a shell.
  Paths paths = Paths::none;
};

std::string one_line(const std::string& help) {
  return replaced(help, "\n", " ");
}

bool is_word(std::string_view text) {
  return !text.empty() &&
         text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string::npos;
}

/// Read from what the help shows: "auto|none|FILE" as the value's name, or a help that is only a list.
Offer offer_for(const std::string& value_name, const std::string& help) {
  std::vector<std::string> words = split(one_line(help), ", ");
  if (!std::ranges::all_of(words, is_word)) words.clear();
  std::ranges::copy_if(split(value_name, "|"), std::back_inserter(words), is_word);
  if (value_name == "FORMAT") {
    for (const PixelFormatInfo& format : pixel_formats()) words.emplace_back(format.name);
  }
  const auto names = [&](const char* kind) { return value_name.find(kind) != std::string::npos; };
  const bool files = names("FILE") || names("PROJECT") || value_name == "IN";
  return {fmt::format("{}", fmt::join(words, " ")), files                             ? Paths::files
                                                    : names("DIR") || names("FOLDER") ? Paths::folders
                                                                                      : Paths::none};
}

Offer offer_for(const Option& option) {
  return offer_for(option.value_name, option.help);
}

Offer offer_for(const Command& command) {
  return offer_for(command.files_name, command.files_help);
}

std::vector<Option> options_of(const Command& command) {
  std::vector<Option> options{{"-h,--help", "", "Print the help and exit"}};
  for (const OptionGroup& group : command.groups)
    std::ranges::copy(group.options, std::back_inserter(options));
  return options;
}

/// The same in all three shells, but for fish's backslashes.
std::string in_quotes(const std::string& text) {
  return '\'' + replaced(text, "'", "'\\''") + '\'';
}

std::string bash_offer(const Offer& offer) {
  constexpr std::array kPaths{"", "dirnames", "default"};
  return fmt::format("words='{}' paths={}", offer.words, kPaths.at(static_cast<std::size_t>(offer.paths)));
}

std::string bash_case(const Command& command, const std::string& pattern, const Offer& operands) {
  std::string names, values;
  for (const Option& option : options_of(command)) {
    names += split(option.name, ",").back() + ' ';
    if (!option.value_name.empty())
      values +=
          fmt::format("      {}) {} ;;\n", replaced(option.name, ",", "|"), bash_offer(offer_for(option)));
  }
  return fmt::format("    {}) case $previous in\n{}      *) options='{}' {} ;;\n    esac ;;\n", pattern,
                     values, names, bash_offer(operands));
}

std::string zsh_action(const Offer& offer) {
  constexpr std::array kPaths{" ", "_files -/", "_files"};
  const char* paths = kPaths.at(static_cast<std::size_t>(offer.paths));
  if (offer.words.empty()) return paths;
  if (offer.paths == Paths::none) return '(' + offer.words + ')';
  return fmt::format("{{compadd {}; {}}}", offer.words, paths);
}

std::string zsh_arguments(const Command& command, const std::string& operands) {
  std::string text = "_arguments -S";
  for (const Option& option : options_of(command)) {
    const std::string help = replaced(one_line(option.help), "]", "\\]");
    for (const std::string& name : split(option.name, ",")) {
      const bool flag = option.value_name.empty();
      std::string spec = fmt::format("{}{}{}[{}]", option.many || option.repeats ? "*" : "", name,
                                     flag || !name.starts_with("--") ? "" : "=", help);
      if (!flag)
        spec += fmt::format(":{}:{}", replaced(option.value_name, ":", "\\:"), zsh_action(offer_for(option)));
      text += " \\\n    " + in_quotes(spec);
    }
  }
  return text + " \\\n    " + operands;
}

std::string fish_offer(const Offer& offer) {
  const std::string words = offer.paths == Paths::folders ? "(__fish_complete_directories)" : offer.words;
  return (offer.paths == Paths::files ? " -F" : " -f") + (words.empty() ? "" : " -a " + in_quotes(words));
}

std::string fish_help(const std::string& help) {
  return " -d " + in_quotes(replaced(one_line(help), "\\", "\\\\")) + '\n';
}

std::string fish_lines(const Command& command, const std::string& condition) {
  const std::string start = "complete -c seamline -n " + in_quotes(condition);
  std::string text;
  // Files are what fish offers by itself, and saying so would add them to every option's values.
  if (const Offer offer = offer_for(command); offer.paths != Paths::files)
    text = start + fish_offer(offer) + '\n';
  for (const Option& option : options_of(command)) {
    text += start;
    for (const std::string& name : split(option.name, ","))
      text += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
    if (!option.value_name.empty()) text += " -r" + fish_offer(offer_for(option));
    text += fish_help(option.help);
  }
  return text;
}

}  // namespace

std::string bash_completion(std::span<const Command> commands) {
  std::string names, cases;
  for (const Command& command : commands) {
    names += command.name + ' ';
    cases += bash_case(command, command.name, offer_for(command));
  }
  cases += bash_case(studio_call(), "''", {names, Paths::files});
  cases += bash_case(studio_call(), "*", offer_for(studio_call()));
  return R"(# shellcheck shell=bash
_seamline() {
  local word=$2 previous=$3 command='' options='' words='' paths=''
  ((COMP_CWORD == 1)) || command=${COMP_WORDS[1]}
  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
  case $command in
)" + cases +
         R"(  esac
  [[ $word != -* ]] || words=$options
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
  # Where no word fits, the shell offers paths and quotes them itself.
  [[ -z $paths ]] || compopt -o "$paths"
}
complete -F _seamline seamline
)";
}

std::string zsh_completion(std::span<const Command> commands) {
  std::string names, cases;
  for (const Command& command : commands) {
    names += "  " + in_quotes(command.name + ':' + command.summary) + '\n';
    const std::string operands = fmt::format("*:{}:{}", command.files_name, zsh_action(offer_for(command)));
    cases += fmt::format("  {}) shift words; ((CURRENT--)); {} ;;\n", command.name,
                         zsh_arguments(command, in_quotes(operands)));
  }
  const std::string studio =
      zsh_arguments(studio_call(), "'*:FILE:{((CURRENT > 2)) || _describe command subcommands; _files}'");
  return fmt::format(
      "#compdef seamline\nlocal -a subcommands=(\n{})\nlocal called=\n((CURRENT == 2)) || "
      "called=$words[2]\ncase $called in\n{}  *) {} ;;\nesac\n",
      names, cases, studio);
}

std::string fish_completion(std::span<const Command> commands) {
  std::string names, text =
                         "function __seamline_calls\n  set -l words (commandline -opc)\n  contains -- "
                         "\"$words[2]\" $argv\nend\n";
  for (const Command& command : commands) {
    names += ' ' + command.name;
    text += "complete -c seamline -n __fish_is_first_arg -a " + command.name + fish_help(command.summary);
    text += fish_lines(command, "__seamline_calls " + command.name);
  }
  return text + fish_lines(studio_call(), "not __seamline_calls" + names);
}

}  // namespace seamline::cli
