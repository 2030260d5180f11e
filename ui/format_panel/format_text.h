// The Format panel's words for what a file holds.
#pragma once

#include <QString>

#include "compute/jobs/footage/footage.h"

namespace seamline {

[[nodiscard]] QString pixels_text(PixelFormat pixels);
[[nodiscard]] QString size_text(Size size);
[[nodiscard]] QString frames_text(std::int64_t frames);
/// Which decoder is in use, and why.
[[nodiscard]] QString decoder_text(const DecoderInfo& decoder);

struct LengthNote {
  QString text;
  bool fits = false;
};

/// How a raw file's length divides into the frames that `format` describes.
[[nodiscard]] LengthNote length_note(const FormatOverride& format, std::int64_t file_bytes);

}  // namespace seamline
