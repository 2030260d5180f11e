#pragma once

#include "compute/core/project.h"

namespace seamline {

/// A first development for a Bayer mosaic on the host: its darkest samples become black, its brightest
/// white, and its bright parts neutral. Always valid for the format.
[[nodiscard]] Development measure_levels(const ImageView& mosaic);

void set_development(FormatOverride& format, const Development& development);

}  // namespace seamline
