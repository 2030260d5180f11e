// The command table in other programs' languages, so that none of them can go stale.
#pragma once

#include <span>
#include <string>

#include "app/cli/arguments.h"

namespace seamline::cli {

/// `seamline reference`, which prints one of these.
[[nodiscard]] Command reference_command();

[[nodiscard]] std::string manual_page(std::span<const Command> commands);
[[nodiscard]] std::string bash_completion(std::span<const Command> commands);
[[nodiscard]] std::string zsh_completion(std::span<const Command> commands);
[[nodiscard]] std::string fish_completion(std::span<const Command> commands);

/// What the studio takes, as a command with no name.
[[nodiscard]] Command studio_call();
[[nodiscard]] std::vector<std::string> split(std::string_view text, std::string_view separator);
/// `text` with `to` in place of every `from`.
[[nodiscard]] std::string replaced(std::string_view text, std::string_view from, std::string_view to);

}  // namespace seamline::cli
