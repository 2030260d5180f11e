// The Format panel's sections. The scope must last as long as the panel.
#pragma once

#include "ui/format_panel/format_scope.h"

namespace seamline {

class GuessGrid;
class JobRunner;

/// A live camera's address, and the formats, sizes and rates that a device offers.
void add_live_section(Panel& panel, const FormatScope& scope, JobRunner& jobs,
                      const std::function<void(int source)>& change_address);
/// The codec, decoder, pixel format, size and rate, and for a raw file its guesses, layout and picture.
void add_file_section(Panel& panel, const FormatScope& scope, GuessGrid* guesses, JobRunner& jobs);
/// The matrix, range, curve, primaries and chroma siting.
void add_signal_section(Panel& panel, const FormatScope& scope);
/// A Bayer mosaic's levels and gains.
void add_sensor_section(Panel& panel, const FormatScope& scope, JobRunner& jobs);

}  // namespace seamline
