#include "compute/media/read/video_file.h"

#include <algorithm>

namespace seamline::media {
namespace {

/// Reordering puts a keyframe's place in the index this far ahead of its picture, so no seek saves less.
constexpr int kLeadFrames = 4;
constexpr std::size_t kRunLength = 2;
/// Before a seek's picture. To keep more would slow the seek, since none of those can be skipped.
constexpr std::size_t kKeptOnSeek = 12;
/// Tiny pictures take more memory than their pixels say.
constexpr std::size_t kMostCached = 8192;

InputFile open_track(const std::filesystem::path& path, int track) {
  InputFile file(path);
  const std::vector<AVStream*> tracks = file.video_tracks();
  if (tracks.empty()) {
    throw read_error(path, file.sound_track() != nullptr ? "it holds sound but no pictures"
                                                         : "it is not a video or a picture");
  }
  if (track < 0 || track >= std::ssize(tracks)) {
    throw read_error(
        path, fmt::format("it has no video track {}; it has {}, counted from 0", track, tracks.size()));
  }
  const AVCodecParameters& codec = *tracks.at(track)->codecpar;
  if (codec.width > 0) check_size({codec.width, codec.height}, path.string());
  file.select(*tracks.at(track));
  return file;
}

double clockwise_degrees(const AVStream& stream) {
  const std::uint8_t* matrix = side_data(stream, AV_PKT_DATA_DISPLAYMATRIX);
  return matrix == nullptr ? 0 : clockwise_degrees_of(matrix);
}

/// HD cameras record BT.709 whether or not they say so. FFmpeg encodes BT.601 at any size, and names itself.
AVColorSpace untagged_matrix(const InputFile& file) {
  const AVCodecParameters& codec = *file.stream().codecpar;
  const AVDictionaryEntry* encoder = av_dict_get(file.stream().metadata, "encoder", nullptr, 0);
  const bool by_ffmpeg = encoder != nullptr && std::string_view(encoder->value).starts_with("Lavc");
  const bool hd = is_hd({codec.width, codec.height});
  return hd && file.is_mp4_or_matroska() && !by_ffmpeg ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M;
}

}  // namespace

VideoFile::VideoFile(const std::filesystem::path& path, const Source& source, const ReadContext& context)
    : context_(context),
      file_(open_track(path, source.track)),
      timing_(TrackTiming::measure(file_)),
      untagged_matrix_(untagged_matrix(file_)),
      decoder_(std::make_unique<Decoder>(file_, context, reason_for_software(source.format))),
      gpu_pool_(context.device),
      wanted_tick_(timing_.first_tick),
      key_tick_(timing_.first_tick),
      sent_tick_(timing_.first_tick - 1) {
  describe_file();
  if (timing_.start_lost) report_damage(timing_.first_tick);
  while (run_.empty() && !ended_) advance();
  if (run_.empty()) {
    throw read_error(path, fmt::format("none of its {} pictures can be decoded; it is damaged", info_.codec));
  }
  earliest_seconds_ = timing_.time_of(run_.front()->tick);
}

void VideoFile::describe_file() {
  const AVFormatContext& format = file_.format();
  const AVStream& stream = file_.stream();
  info_.container = format.iformat->long_name != nullptr ? format.iformat->long_name : format.iformat->name;
  info_.codec = avcodec_get_name(stream.codecpar->codec_id);
  info_.video_tracks = static_cast<int>(file_.video_tracks().size());
  info_.detected_rate = timing_.rate;
  info_.duration_seconds = timing_.duration_seconds;
  info_.rotation_degrees = clockwise_degrees(stream);
  info_.sound = file_.sound_info();
  for (const AVDictionary* tags : {format.metadata, stream.metadata}) {
    if (const auto* tag = av_dict_get(tags, "timecode", nullptr, 0)) info_.timecode = tag->value;
  }
}

SourceFrame VideoFile::read(Rational time_seconds, const std::stop_token& stop, Deadline deadline) {
  const Rational time =
      std::max(std::min(time_seconds, timing_.time_of(timing_.last_tick)), earliest_seconds_);
  const std::int64_t tick = timing_.tick_at(time);
  fit_cache();
  // Whoever goes back within a keyframe's reach is likely to go back further.
  const bool retreats = tick < shown_tick_ && tick >= key_tick_;
  cache_.set_playhead(tick, retreats);
  if (const Picture picture = cached(time)) return hand_over(*picture, true);

  prepared_tick_.reset();
  aim(tick, std::min(cache_.capacity() * 3 / 4, retreats ? kMostCached : kKeptOnSeek));
  while (short_of(time)) {
    if (stop.stop_requested()) throw Cancelled();
    // Stepping and playing stay exact, however slow.
    const bool far = !run_.empty() && tick - run_.back()->tick > timing_.ticks_of_frames(kLeadFrames);
    if (far && deadline && std::chrono::steady_clock::now() >= *deadline) break;
    advance();
    restart_if_missed();
  }
  if (run_.empty()) throw read_error(file_.path(), "it can no longer be decoded; has it changed?");
  if (ended_ && run_.back()->tick < tick && !awaited_.empty() && !in_order_) report_damage(*awaited_.begin());
  return hand_over(*nearer(time, run_.front(), run_.back()), !short_of(time));
}

bool VideoFile::prepare(bool backwards) {
  const auto [end_tick, pictures] = cache_.stretch_from(shown_tick_, backwards);
  const Rational end = timing_.time_of(end_tick);
  const bool needless = backwards ? 5 * pictures >= 2 * cache_.capacity() || end <= earliest_seconds_
                                  : pictures == 0 || end_tick >= timing_.last_tick;
  if (needless || prepared_tick_ == end_tick) return false;
  cache_.set_playhead(shown_tick_, backwards);
  aim(backwards ? end_tick - 1 : end_tick, backwards ? cache_.capacity() * 3 / 5 : 0);
  if (short_of(end)) {
    advance();
    restart_if_missed();
  } else {
    prepared_tick_ = end_tick;
  }
  return true;
}

bool VideoFile::make_room_for(const VideoFile& other) {
  fit_cache();
  cache_.set_capacity(cache_.capacity() - std::min(cache_.capacity(), other.cache_.size()));
  return cache_.size() > 0;
}

void VideoFile::fit_cache() {
  cache_.set_capacity(std::min(context_.options.history_bytes / picture_bytes_, kMostCached));
}

void VideoFile::aim(std::int64_t tick, std::size_t kept) {
  // A single pass decodes everything, so that no damage goes unreported. A read that carries on from a
  // stand-in keeps what it set out to keep.
  if (context_.options.history_bytes > 0 && tick != wanted_tick_)
    skip_before_tick_ = tick - timing_.ticks_of_frames(static_cast<std::int64_t>(kept + kRunLength));
  const bool before_run = run_.empty() ? tick < key_tick_ : tick < run_.front()->tick && tick != wanted_tick_;
  if (before_run || should_seek(tick)) start_run(tick);
  wanted_tick_ = tick;
}

bool VideoFile::short_of(Rational time_seconds) const {
  return !ended_ && (run_.empty() || timing_.time_of(run_.back()->tick) < time_seconds);
}

VideoFile::Picture VideoFile::cached(Rational time_seconds) const {
  const std::int64_t tick = timing_.tick_at(time_seconds);
  if (const auto [before, after] = cache_.around(tick); before) return nearer(time_seconds, before, after);
  return timing_.time_of(tick) == time_seconds ? cache_.at(tick) : nullptr;
}

SourceFrame VideoFile::hand_over(Decoded& picture, bool exact) {
  if (exact) shown_tick_ = picture.tick;
  cache_.note_use(picture.tick);
  if (!picture.image) picture.image = repacker_.borrow(std::move(picture.frame), info_.detected.size);
  return {picture.image, timing_.time_of(picture.tick), exact};
}

void VideoFile::restart_if_missed() {
  const bool overshot = !run_.empty() && run_.front()->tick > wanted_tick_;
  const bool fell_short = ended_ && (run_.empty() || (run_.back()->tick < wanted_tick_ && !passed_keyframe_));
  if (overshot && skipped_tick_ != INT64_MIN) {
    // The picture before the time is held for long, or the last read wanted a later one.
    skip_before_tick_ = INT64_MIN;
    start_run(wanted_tick_);
  } else if ((overshot || fell_short) && key_tick_ > timing_.first_tick) {
    // The keyframe is damaged, or is only a point from which the decoder recovers in time.
    start_run(key_tick_ - 1);
  }
}

VideoFile::Picture VideoFile::nearer(Rational time_seconds, const Picture& before,
                                     const Picture& after) const {
  const Rational from = timing_.time_of(before->tick);
  const Rational to = timing_.time_of(after->tick);
  // Midway the earlier wins, even where the container's rounding has moved both a little.
  constexpr int kSlackPerFrame = 16;
  const Rational slack = std::min(timing_.tick_seconds, (to - from) / kSlackPerFrame);
  return time_seconds - from <= to - time_seconds + slack ? before : after;
}

bool VideoFile::should_seek(std::int64_t tick) const {
  const std::int64_t reached = std::max(sent_tick_, run_.empty() ? key_tick_ : run_.back()->tick);
  const std::int64_t worth_it = reached + timing_.ticks_of_frames(kLeadFrames);
  if (!timing_.seekable || draining_ || tick <= worth_it || tick == wanted_tick_) return false;

  AVStream& stream = file_.stream();
  const int entries = avformat_index_get_entries_count(&stream);
  if (entries == 0 || avformat_index_get_entry(&stream, entries - 1)->timestamp < tick) {
    // The index does not reach that far, so there may be keyframes that it lacks.
    if (timing_.time_of(tick) - timing_.time_of(reached) > 2) return true;
  }
  const AVIndexEntry* key = avformat_index_get_entry_from_timestamp(&stream, tick, AVSEEK_FLAG_BACKWARD);
  return key != nullptr && key->timestamp > worth_it;
}

void VideoFile::start_run(std::int64_t tick) {
  decoder_->flush();
  run_.clear();
  awaited_.clear();
  draining_ = ended_ = passed_keyframe_ = false;
  opening_tick_ = skipped_tick_ = INT64_MIN;
  suspect_tick_.reset();
  if (auto key = find_keyframe(tick)) {
    key_tick_ = stamp_of(*key);
    send(std::move(key));
  } else {
    file_.rewind();
    key_tick_ = timing_.first_tick;
    sent_tick_ = timing_.first_tick - 1;
  }
}

// Containers seek by the order of decoding, or to any packet at all, so the landing is checked.
Owned<AVPacket> VideoFile::find_keyframe(std::int64_t tick) {
  if (!timing_.seekable) return nullptr;
  for (std::int64_t back = 0; tick - back > timing_.first_tick && file_.seek(tick - back);
       back = 2 * back + timing_.ticks_of_frames(2)) {
    while (auto packet = file_.next()) {
      const std::int64_t stamp = stamp_of(*packet);
      const bool key = (packet->flags & AV_PKT_FLAG_KEY) != 0 && stamp != AV_NOPTS_VALUE;
      if (key && stamp <= timing_.first_tick) return nullptr;
      if (key && stamp <= tick) return packet;
      if (key || packet->dts > tick) break;
    }
  }
  return nullptr;
}

void VideoFile::advance() {
  auto frame = decoder_->receive();
  std::optional<std::string> refusal = decoder_->refusal();
  const bool resized =
      frame && !info_.stored_pixels.empty() && Size{frame->width, frame->height} != info_.detected.size;
  if (resized && decoder().on_gpu) refusal = "the pictures change their size";
  if (refusal) {
    frame.reset();
    decoder_ = std::make_unique<Decoder>(file_, context_, *refusal);
    start_run(wanted_tick_);
  } else if (frame) {
    take(std::move(frame));
  } else if (!draining_) {
    send(file_.next());
  } else {
    ended_ = true;
  }
}

void VideoFile::send(Owned<AVPacket> packet) {
  draining_ = !packet;
  if (!packet) {
    decoder_->send(nullptr);
    return;
  }
  const bool opens_run = opening_tick_ == INT64_MIN;
  in_order_ = in_order_ || !timing_.stamped || (opens_run && packet->pts == AV_NOPTS_VALUE);
  const std::int64_t due_tick = sent_tick_ + timing_.ticks_of_frames(1);
  const bool has_stamp = timing_.stamped && stamp_of(*packet) != AV_NOPTS_VALUE;
  const std::int64_t tick = has_stamp ? stamp_of(*packet) : opens_run ? timing_.first_tick : due_tick;
  sent_tick_ = has_stamp && packet->dts != AV_NOPTS_VALUE ? packet->dts : tick;
  if (opens_run) opening_tick_ = tick;
  passed_keyframe_ = passed_keyframe_ || (!opens_run && (packet->flags & AV_PKT_FLAG_KEY) != 0);

  const bool shown = (packet->flags & AV_PKT_FLAG_DISCARD) == 0 && tick >= key_tick_;
  const bool dispensable = tick < skip_before_tick_ && !in_order_;
  if (dispensable) skipped_tick_ = std::max(skipped_tick_, tick);
  if (shown && !dispensable) awaited_.insert(tick);

  decoder_->send(packet.get(), dispensable);
  if ((packet->flags & AV_PKT_FLAG_CORRUPT) != 0 && !opens_run && !suspect_tick_) suspect_tick_ = tick;
}

void VideoFile::take(Owned<AVFrame> frame) {
  std::int64_t tick = frame->pts;
  if (in_order_ || tick == AV_NOPTS_VALUE) {
    if (awaited_.empty()) return;
    tick = *awaited_.begin();
  }
  // An open GOP's leading pictures lean on the one before.
  if (tick < key_tick_ || (!run_.empty() && tick <= run_.back()->tick)) return;
  check_for_damage(*frame, tick);
  awaited_.erase(awaited_.begin(), awaited_.upper_bound(tick));

  inherit_tags(*frame, *file_.stream().codecpar);
  check_size({frame->width, frame->height}, file_.path().string());
  const bool untagged = frame->colorspace == AVCOL_SPC_UNSPECIFIED;
  if (untagged && frame->color_primaries != AVCOL_PRI_BT2020) frame->colorspace = untagged_matrix_;
  if (info_.stored_pixels.empty()) decoder_->describe(*frame, untagged, info_);
  const ImageFormat format = format_of(*frame);
  picture_bytes_ = format.packed_bytes();
  fit_cache();
  if (!run_.empty() && run_.back()->tick < skipped_tick_) run_.clear();
  if (run_.size() >= kRunLength) run_.pop_front();

  Picture picture = std::make_shared<Decoded>(Decoded{tick});
  if (frame->format == AV_PIX_FMT_CUDA) {
    picture->image = copy_surface(*frame, gpu_pool_, *context_.queue);
  } else {
    picture->frame = std::move(frame);
  }
  if (tick >= skip_before_tick_)
    picture = cache_.put(picture, run_.empty() ? std::nullopt : std::optional(run_.back()->tick));
  run_.push_back(std::move(picture));
}

void VideoFile::check_for_damage(const AVFrame& frame, std::int64_t tick) {
  // A cut may keep pictures before its keyframe that cannot be decoded. The second field of an interlaced
  // picture is a packet that gives no frame, but leaves no gap either.
  const auto missing = awaited_.lower_bound(run_.empty() ? opening_tick_ : INT64_MIN);
  const bool gap = run_.empty() ? key_tick_ == timing_.first_tick
                                : 2 * (tick - run_.back()->tick) > timing_.ticks_of_frames(3);
  if (gap && missing != awaited_.end() && *missing < tick) report_damage(*missing);
  if ((frame.flags & AV_FRAME_FLAG_CORRUPT) != 0) report_damage(tick);
  if (suspect_tick_ && !run_.empty() && (gap || tick >= *suspect_tick_)) {
    const std::int64_t lost_tick = gap ? run_.back()->tick + timing_.ticks_of_frames(1) : tick;
    if (lost_tick > skipped_tick_) report_damage(lost_tick);
    suspect_tick_.reset();
  }
}

void VideoFile::report_damage(std::int64_t tick) {
  // One note covers a stretch of damage.
  const auto near = damaged_.lower_bound(tick - timing_.ticks_of_frames(2));
  const bool told = near != damaged_.end() && *near <= tick + timing_.ticks_of_frames(2);
  damaged_.insert(tick);
  if (told) return;
  const Rational time = timing_.time_of(tick);
  const char* doubt = timing_.start_estimated && tick == timing_.first_tick
                          ? ", and its start is estimated, so check that it is in step"
                          : "";
  context_.note(Error("{} is damaged at {:.3f} s (frame {}); the picture may be wrong or held there{}",
                      file_.path().string(), time.to_double(), (time * timing_.rate).round(), doubt)
                    .what());
}

}  // namespace seamline::media
