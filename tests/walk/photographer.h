// The manual's screenshots, which the walk-throughs take when SEAMLINE_SCREENSHOTS names a folder for them.
#pragma once

#include "tests/ui/studio.h"

namespace seamline::test {

[[nodiscard]] bool takes_screenshots();

/// Saves NAME.jpg: the window once it is at rest, with any dialog over it. Otherwise does nothing.
void screenshot(Studio& studio, const QString& name);

}  // namespace seamline::test
