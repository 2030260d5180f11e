#pragma once

namespace seamline::media {

/// Has FFmpeg's log read for signs of damage and never printed, since it names addresses with their secrets.
/// This holds from the start, until another user of FFmpeg in the process takes the log for itself.
void take_ffmpeg_log();

}  // namespace seamline::media
