#include "app/cli/reference/reference.h"

#include <fmt/ranges.h>

#include "app/cli/console.h"

namespace seamline::cli {
namespace {

void run_reference(const Arguments& arguments, Console& /*console*/) {
  constexpr std::array kWriters{std::pair("man", &manual_page), std::pair("bash", &bash_completion),
                                std::pair("zsh", &zsh_completion), std::pair("fish", &fish_completion)};
  const std::string kind = arguments.files.front().string();
  for (const auto& [name, write] : kWriters) {
    if (kind == name) return print(write(command_table()));
  }
  throw UsageError("{}: expected one of man, bash, zsh, fish", kind);
}

}  // namespace

Command reference_command() {
  return {.name = "reference",
          .summary = "Print the manual page, or a shell's completion",
          .example = "man | man -l -",
          .files_name = "KIND",
          .files_help = "man, bash, zsh, fish",
          .run = run_reference};
}

Command studio_call() {
  return {.files_name = "FILE",
          .files_help = "A project, or footage to stitch",
          .groups = {{"Options",
                      {{"--demo", "", "Open the demo"},
                       {"--device", "auto|cpu|cuda", "Where the work runs (as in the preferences)"},
                       {"--version", "", "Print the version and exit"}}}}};
}

std::vector<std::string> split(std::string_view text, std::string_view separator) {
  std::vector<std::string> parts;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.emplace_back(text.substr(0, end));
    text.remove_prefix(end + separator.size());
  }
  parts.emplace_back(text);
  return parts;
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  return fmt::format("{}", fmt::join(split(text, from), to));
}

}  // namespace seamline::cli
