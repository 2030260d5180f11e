// Private to compute/media.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "compute/device/image.h"
#include "compute/media/ffmpeg.h"

namespace seamline::media {

/// A decoded picture. A software frame waits as it is until somebody wants it.
struct Decoded {
  std::int64_t tick = 0;
  Owned<AVFrame> frame;
  Image image;
};

/// A track's decoded pictures around the playhead, and which of them follow each other without a gap.
class PictureCache {
 public:
  using Picture = std::shared_ptr<Decoded>;
  struct Stretch {
    std::int64_t end_tick = 0;
    std::size_t pictures = 0;  ///< Past the one that it starts from.
  };

  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  void set_capacity(std::size_t pictures);
  /// The pictures that were used longest ago are dropped first. But going backwards those are the next to be
  /// wanted, so then the farthest from the playhead are, and mostly later ones.
  void set_playhead(std::int64_t tick, bool backwards);
  void note_use(std::int64_t tick);

  /// `previous_tick` is that of the picture just before, if that is known. Returns the picture to use, which
  /// is the old one if there was one.
  Picture put(Picture picture, std::optional<std::int64_t> previous_tick);
  /// Null if it is not here.
  [[nodiscard]] Picture at(std::int64_t tick) const;
  /// The last picture at or before the tick, and the one that follows it. Both are null unless both are here.
  [[nodiscard]] std::pair<Picture, Picture> around(std::int64_t tick) const;
  /// How far the pictures go on without a gap, from the one at that tick.
  [[nodiscard]] Stretch stretch_from(std::int64_t tick, bool backwards) const;

 private:
  struct Entry {
    Picture picture;
    std::optional<std::int64_t> previous_tick;
    std::uint64_t last_use = 0;
  };
  using Entries = std::map<std::int64_t, Entry>;

  [[nodiscard]] bool follows_previous(Entries::const_iterator entry) const;
  void trim();

  Entries entries_;
  std::size_t capacity_ = 0;
  std::uint64_t uses_ = 0;
  std::int64_t playhead_tick_ = 0;
  bool backwards_ = false;
};

}  // namespace seamline::media
