// Signs of damage that FFmpeg's results do not carry. Private to compute/media.
#pragma once

#include <cstdarg>

namespace seamline::media {

/// Demuxers and decoders carry on past some damage and only log it. A ticket in the `opaque` field of either
/// tells what the complaint was about: FFmpeg hands that field to whichever thread decodes the next packet.
[[nodiscard]] void* new_ticket();
[[nodiscard]] bool drew_complaint(const void* ticket);
/// For av_log_set_callback(). It prints nothing.
void hear_complaints(void* object, int level, const char* format, va_list values);

}  // namespace seamline::media
