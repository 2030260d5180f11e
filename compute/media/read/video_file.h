// Private to compute/media.
#pragma once

#include <deque>
#include <set>

#include "compute/media/frame_format.h"
#include "compute/media/read/decoder.h"
#include "compute/media/read/picture_cache.h"
#include "compute/media/read/track_timing.h"

namespace seamline::media {

/// Random access to one video track of one file, on a clock that starts at its first picture.
///
/// It holds a run of two consecutive pictures that ends where the decoder stands. A time inside the run or
/// the cache costs nothing, a time after the run extends it, and any other starts a new one from the keyframe
/// before.
class VideoFile {
 public:
  /// Decodes the first picture. `source` gives the track and the choice of decoder.
  VideoFile(const std::filesystem::path& path, const Source& source, const ReadContext& context);

  [[nodiscard]] const SourceInfo& info() const { return info_; }
  [[nodiscard]] const DecoderInfo& decoder() const { return decoder_->info(); }
  [[nodiscard]] SourceFrame read(Rational time_seconds, const std::stop_token& stop, Deadline deadline);
  /// As SourceReader::prepare().
  bool prepare(bool backwards);
  /// Gives up the part of the cache's budget that `other` is using, until the next read. False if none is
  /// left.
  bool make_room_for(const VideoFile& other);

 private:
  using Picture = PictureCache::Picture;

  void describe_file();
  [[nodiscard]] bool should_seek(std::int64_t tick) const;
  void fit_cache();
  /// Readies the decoder to reach a tick, and to keep so many pictures before it.
  void aim(std::int64_t tick, std::size_t kept);
  [[nodiscard]] bool short_of(Rational time_seconds) const;
  void start_run(std::int64_t tick);
  void restart_if_missed();
  [[nodiscard]] Owned<AVPacket> find_keyframe(std::int64_t tick);
  /// One step towards the next picture: sends a packet or takes a frame.
  void advance();
  void send(Owned<AVPacket> packet);
  void take(Owned<AVFrame> frame);
  void check_for_damage(const AVFrame& frame, std::int64_t tick);
  void report_damage(std::int64_t tick);
  [[nodiscard]] Picture nearer(Rational time_seconds, const Picture& before, const Picture& after) const;
  /// Null unless it is certainly the nearest.
  [[nodiscard]] Picture cached(Rational time_seconds) const;
  [[nodiscard]] SourceFrame hand_over(Decoded& picture, bool exact);

  const ReadContext& context_;
  InputFile file_;
  TrackTiming timing_;
  SourceInfo info_;
  AVColorSpace untagged_matrix_;
  std::unique_ptr<Decoder> decoder_;
  Repacker repacker_;
  ImagePool gpu_pool_;

  PictureCache cache_;
  std::size_t picture_bytes_ = 1;
  std::int64_t shown_tick_ = 0;                ///< Of the last read's picture.
  std::optional<std::int64_t> prepared_tick_;  ///< The end of a stretch that prepare() has reached.
  std::deque<Picture> run_;
  std::int64_t wanted_tick_ = 0;  ///< That the run was started for.
  /// Of the first picture that decodes. Looking for one before it would restart the decoder at every read.
  Rational earliest_seconds_;
  std::int64_t key_tick_ = 0;   ///< Of the run's keyframe; the first picture's if the run starts the file.
  std::int64_t sent_tick_ = 0;  ///< The last packet's place in the order of decoding.
  std::int64_t opening_tick_ = INT64_MIN;      ///< Of the run's first packet.
  std::int64_t skip_before_tick_ = INT64_MIN;  ///< Earlier pictures are decoded only if others lean on them.
  std::int64_t skipped_tick_ = INT64_MIN;      ///< The last picture that may have been left out.
  std::multiset<std::int64_t> awaited_;        ///< Pictures that were sent and have not come out.
  bool in_order_ = false;  ///< Packets do not say when they show, so frames take the awaited ticks in turn.
  bool passed_keyframe_ = false;  ///< Other than the run's own.
  bool draining_ = false;
  bool ended_ = false;
  std::optional<std::int64_t> suspect_tick_;  ///< The container may have lost packets up to this one.
  std::set<std::int64_t> damaged_;
};

}  // namespace seamline::media
