// Private to compute/media.
#pragma once

#include "compute/media/write/encoder.h"

namespace seamline::media {

/// Pulls a track's samples and encodes them. For a part of a film, AAC's blocks are those that the whole
/// would have, encoded with the sound around them, so the packets of one part can follow another's.
class SoundEncoder {
 public:
  /// `codec` is AAC, FLAC or PCM. Throws Error, naming `path`, if it cannot hold the track.
  SoundEncoder(SoundTrack track, AVCodecID codec, std::filesystem::path path);

  [[nodiscard]] const AVCodecContext& codec() const { return *codec_; }

  /// Encodes the whole blocks that end by `time_seconds`; if `last`, exactly all that is left up to it.
  void encode_until(Rational time_seconds, bool last, const std::function<void(AVPacket&)>& use);

 private:
  SoundTrack track_;
  std::filesystem::path path_;
  Owned<AVCodecContext> codec_;
  Owned<SwrContext> converter_;
  std::vector<float> samples_;
  std::int64_t start_ = 0;   ///< In the whole film. The other samples count from here.
  std::int64_t margin_ = 0;  ///< How far beyond each end it encodes.
  std::int64_t done_ = 0;
};

}  // namespace seamline::media
