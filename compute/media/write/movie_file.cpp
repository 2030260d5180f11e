#include "compute/media/write/movie_file.h"

extern "C" {
#include <libavutil/opt.h>
}

#include "compute/media/numbered_files.h"

namespace seamline::media {

MovieFile::MovieFile(AtomicFile target, const std::optional<SphereArea>& sphere)
    : target_(std::move(target)), sphere_(sphere) {
  if (extension_of(path()) == ".mov") container_ = Container::mov;
  if (extension_of(path()) == ".mkv") container_ = Container::matroska;
  constexpr std::array kMuxers{"mp4", "mov", "matroska"};
  AVFormatContext* muxer = nullptr;
  check(avformat_alloc_output_context2(&muxer, nullptr, kMuxers.at(static_cast<std::size_t>(container_)),
                                       ("file:" + target_.temporary().string()).c_str()));
  muxer_.reset(muxer);
}

// Matroska cannot hide AAC's lead-in in every player, and editors expect PCM beside an editing codec.
AVCodecID MovieFile::sound_codec(AVCodecID picture) const {
  if (picture == AV_CODEC_ID_PRORES || picture == AV_CODEC_ID_FFV1) return AV_CODEC_ID_PCM_S24LE;
  return container_ == Container::matroska ? AV_CODEC_ID_FLAC : AV_CODEC_ID_AAC;
}

void MovieFile::add_track(const AVCodecParameters& codec, AVRational tick) {
  AVCodecParameters& copy = *add_stream(tick).codecpar;
  check(avcodec_parameters_copy(&copy, &codec));
  // Each container has its own names for codecs, but ProRes's gives its profile.
  if (copy.codec_id != AV_CODEC_ID_PRORES) copy.codec_tag = 0;
}

void MovieFile::add_track(const AVCodecContext& encoder) {
  check(avcodec_parameters_from_context(add_stream(encoder.time_base).codecpar, &encoder));
}

void MovieFile::start(const std::optional<PartTag>& part) {
  AVStream& video = *muxer_->streams[kPicture];
  video.avg_frame_rate = av_inv_q(ticks_[kPicture]);
  if (container_ != Container::matroska) name_hevc_for_apple(video);
  if (sphere_ && container_ != Container::mov) add_sphere_side_data(video, *sphere_);
  if (part) check(av_dict_set(&muxer_->metadata, "comment", part->text().c_str(), 0));

  // Without this, the MP4 muxer silently leaves the sphere out.
  muxer_->strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;
  // With the index first, a file plays while it downloads.
  if (container_ == Container::mp4) av_opt_set(muxer_->priv_data, "movflags", "+faststart", 0);
  check(avio_open(&muxer_->pb, muxer_->url, AVIO_FLAG_WRITE));
  file_.reset(muxer_->pb);
  check(avformat_write_header(muxer_.get(), nullptr));
}

void MovieFile::write(AVPacket& packet, int track) {
  packet.stream_index = track;
  av_packet_rescale_ts(&packet, ticks_.at(track), muxer_->streams[track]->time_base);
  check(av_interleaved_write_frame(muxer_.get(), &packet));
}

void MovieFile::finish() {
  check(av_write_trailer(muxer_.get()));
  muxer_->pb = nullptr;
  check(avio_close(file_.release()));
  if (sphere_ && container_ == Container::mov && is_regular_file(target_.temporary())) {
    if (const int error = add_sphere_box(target_.temporary(), *sphere_)) throw_write_error(path(), error);
  }
  target_.commit();
}

AVStream& MovieFile::add_stream(AVRational tick) {
  AVStream* stream = avformat_new_stream(muxer_.get(), nullptr);
  if (stream == nullptr) throw std::bad_alloc();
  stream->time_base = tick;
  ticks_.push_back(tick);
  return *stream;
}

void MovieFile::check(int status) const {
  if (status >= 0 && file_) status = file_->error;
  if (status < 0) throw_write_status(path(), status);
}

}  // namespace seamline::media
