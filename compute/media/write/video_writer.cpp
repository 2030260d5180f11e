// MP4, QuickTime and Matroska files.
extern "C" {
#include <libavutil/opt.h>
}

#include "compute/core/names.h"
#include "compute/media/frame_format.h"
#include "compute/media/numbered_files.h"
#include "compute/media/tags/sphere_tags.h"
#include "compute/media/write/host_writer.h"
#include "compute/media/write/sound_encoder.h"

namespace seamline::media {
namespace {

enum class Container { mp4, mov, matroska };

Container container_of(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  return extension == ".mov" ? Container::mov : extension == ".mkv" ? Container::matroska : Container::mp4;
}

/// Matroska cannot hide AAC's lead-in in every player, and editors expect PCM beside an editing codec.
AVCodecID sound_codec(Container container, Codec codec) {
  if (codec == Codec::prores || codec == Codec::ffv1) return AV_CODEC_ID_PCM_S24LE;
  return container == Container::matroska ? AV_CODEC_ID_FLAC : AV_CODEC_ID_AAC;
}

class VideoWriter final : public HostWriter {
 public:
  VideoWriter(const std::shared_ptr<Device>& device, const WriterOptions& given, AtomicFile target,
              Codec codec, Encoder encoder)
      : HostWriter(device, given, encoder.format),
        target_(std::move(target)),
        container_(container_of(given.path)),
        codec_(std::move(encoder.codec)) {
    constexpr std::array kMuxers{"mp4", "mov", "matroska"};
    const std::string url = "file:" + target_.temporary().string();
    AVFormatContext* muxer = nullptr;
    check(avformat_alloc_output_context2(&muxer, nullptr, kMuxers.at(static_cast<std::size_t>(container_)),
                                         url.c_str()));
    muxer_.reset(muxer);

    AVStream& video = add_stream(*codec_);
    video.avg_frame_rate = codec_->framerate;
    if (container_ != Container::matroska) name_hevc_for_apple(video);
    if (given.sphere_degrees) sphere_.emplace(given.size, *given.sphere_degrees, given.sphere_rise);
    if (sphere_ && container_ != Container::mov) add_sphere_side_data(video, *sphere_);
    if (given.sound) {
      sound_.emplace(*given.sound, sound_codec(container_, codec), given.path);
      add_stream(sound_->codec());
    }

    // Without this, the MP4 muxer silently leaves the sphere out.
    muxer->strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;
    // With the index first, a file plays while it downloads.
    if (container_ == Container::mp4) av_opt_set(muxer->priv_data, "movflags", "+faststart", 0);
    check(avio_open(&muxer->pb, url.c_str(), AVIO_FLAG_WRITE));
    file_.reset(muxer->pb);
    check(avformat_write_header(muxer, nullptr));
  }

  [[nodiscard]] std::string encoder() const override { return codec_->codec->name; }

 private:
  void check(int status) const {
    if (status >= 0 && file_) status = file_->error;
    if (status < 0) throw_write_status(target_.target(), status);
  }

  AVStream& add_stream(const AVCodecContext& codec) {
    AVStream* stream = avformat_new_stream(muxer_.get(), nullptr);
    if (stream == nullptr) throw std::bad_alloc();
    check(avcodec_parameters_from_context(stream->codecpar, &codec));
    stream->time_base = codec.time_base;
    return *stream;
  }

  void store(AVPacket& packet, int stream, const AVCodecContext& codec) {
    packet.stream_index = stream;
    av_packet_rescale_ts(&packet, codec.time_base, muxer_->streams[stream]->time_base);
    check(av_interleaved_write_frame(muxer_.get(), &packet));
  }

  /// A null frame finishes both tracks.
  void encode_up_to(const AVFrame* frame) {
    encode(*codec_, frame, target_.target(), [&](AVPacket& packet) {
      packet.duration = 1;
      // So few frames are never reordered, and x265 leaves their decoding times uninitialised.
      if (frame == nullptr && frames_written() <= 2 && codec_->codec->name == std::string_view("libx265"))
        packet.dts = packet.pts;
      store(packet, 0, *codec_);
    });
    if (!sound_) return;
    sound_->encode_until(frames_written() / options().rate, frame == nullptr,
                         [&](AVPacket& packet) { store(packet, 1, sound_->codec()); });
  }

  void write_frame(const Image& image) override {
    const auto frame = lend_frame(image);
    frame->pts = frames_written();
    encode_up_to(frame.get());
  }

  void close() override {
    encode_up_to(nullptr);
    check(av_write_trailer(muxer_.get()));
    muxer_->pb = nullptr;
    check(avio_close(file_.release()));
    if (sphere_ && container_ == Container::mov && is_regular_file(target_.temporary())) {
      if (const int error = add_sphere_box(target_.temporary(), *sphere_))
        throw_write_error(target_.target(), error);
    }
    target_.commit();
  }

  AtomicFile target_;
  Container container_;
  Owned<AVCodecContext> codec_;
  std::optional<SoundEncoder> sound_;
  std::optional<SphereArea> sphere_;
  Owned<AVIOContext> file_;
  Owned<AVFormatContext> muxer_;
};

}  // namespace

std::unique_ptr<Writer> open_video_writer(const std::shared_ptr<Device>& device,
                                          const WriterOptions& options) {
  const Codec codec = choose_codec(options);
  const ImageFormat format = video_format(options, codec);
  AtomicFile target(options.path, options.overwrite);
  Encoder encoder = open_video_encoder(codec, format, options, device->is_cuda());
  if (!encoder.codec) {
    throw write_error(
        options.path,
        fmt::format("no {} encoder here takes {}x{} in {}; choose another size or codec", name_of(codec),
                    format.size.width, format.size.height, describe(format.pixels).name));
  }
  return std::make_unique<VideoWriter>(device, options, std::move(target), codec, std::move(encoder));
}

}  // namespace seamline::media
