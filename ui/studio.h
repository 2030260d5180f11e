#pragma once

namespace seamline {

/// Opens the window on what the arguments name, and returns the exit status once it has closed.
[[nodiscard]] int run_studio(int argc, char** argv);

}  // namespace seamline
