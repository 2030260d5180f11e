// Private to compute/media.
#pragma once

#include "compute/media/tags/sphere_tags.h"
#include "compute/media/write/encoder.h"

namespace seamline::media {

/// An MP4, QuickTime or Matroska file that takes encoded packets. It appears once finish() has succeeded.
class MovieFile {
 public:
  static constexpr int kPicture = 0;
  static constexpr int kSound = 1;

  MovieFile(AtomicFile target, const std::optional<SphereArea>& sphere);

  [[nodiscard]] const std::filesystem::path& path() const { return target_.target(); }
  /// The one that goes with this kind of file and a picture in `picture`.
  [[nodiscard]] AVCodecID sound_codec(AVCodecID picture) const;

  /// The picture first, with one frame as its `tick`. The track's packets count time in ticks.
  void add_track(const AVCodecParameters& codec, AVRational tick);
  void add_track(const AVCodecContext& encoder);
  /// After the tracks, and before the packets.
  void start(const std::optional<PartTag>& part);
  void write(AVPacket& packet, int track);
  void finish();

 private:
  enum class Container { mp4, mov, matroska };

  [[nodiscard]] AVStream& add_stream(AVRational tick);
  void check(int status) const;

  AtomicFile target_;
  Container container_ = Container::mp4;
  std::optional<SphereArea> sphere_;
  std::vector<AVRational> ticks_;
  Owned<AVIOContext> file_;
  Owned<AVFormatContext> muxer_;
};

}  // namespace seamline::media
