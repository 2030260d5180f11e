// The subcommands. They need no display, and no Qt.
#pragma once

namespace seamline::cli {

/// False if the arguments are for the studio: nothing, a project or footage, or Qt's own options.
[[nodiscard]] bool handles(int argc, const char* const* argv);

/// Returns the exit status: 0 done, 1 failed, 2 wrong call. After Ctrl-C it cleans up, and then ends the
/// process by that signal.
[[nodiscard]] int run(int argc, const char* const* argv);

}  // namespace seamline::cli
