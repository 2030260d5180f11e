// MP4, QuickTime and Matroska files.
#include "compute/core/names.h"
#include "compute/media/frame_format.h"
#include "compute/media/write/host_writer.h"
#include "compute/media/write/movie_file.h"
#include "compute/media/write/sound_encoder.h"

namespace seamline::media {
namespace {

std::optional<SphereArea> sphere_of(const WriterOptions& options) {
  if (!options.sphere_degrees) return std::nullopt;
  return SphereArea(options.size, *options.sphere_degrees, options.sphere_rise);
}

class VideoWriter final : public HostWriter {
 public:
  VideoWriter(const std::shared_ptr<Device>& device, const WriterOptions& given, AtomicFile target,
              Encoder encoder)
      : HostWriter(device, given, encoder.format),
        codec_(std::move(encoder.codec)),
        file_(std::move(target), sphere_of(given)) {
    file_.add_track(*codec_);
    if (given.sound) {
      sound_.emplace(*given.sound, file_.sound_codec(codec_->codec_id), given.path);
      file_.add_track(sound_->codec());
    }
    std::optional<PartTag> part = given.part;
    if (part) part->encoder = codec_->codec->name;
    file_.start(part);
  }

  [[nodiscard]] std::string encoder() const override { return codec_->codec->name; }

 private:
  /// A null frame finishes both tracks.
  void encode_up_to(const AVFrame* frame) {
    encode(*codec_, frame, file_.path(), [&](AVPacket& packet) {
      packet.duration = 1;
      // So few frames are never reordered, and x265 leaves their decoding times uninitialised.
      if (frame == nullptr && frames_written() <= 2 && codec_->codec->name == std::string_view("libx265"))
        packet.dts = packet.pts;
      file_.write(packet, MovieFile::kPicture);
    });
    if (!sound_) return;
    sound_->encode_until(frames_written() / options().rate, frame == nullptr,
                         [&](AVPacket& packet) { file_.write(packet, MovieFile::kSound); });
  }

  void write_frame(const Image& image) override {
    const auto frame = lend_frame(image);
    frame->pts = frames_written();
    encode_up_to(frame.get());
  }

  void close() override {
    encode_up_to(nullptr);
    file_.finish();
  }

  Owned<AVCodecContext> codec_;
  std::optional<SoundEncoder> sound_;
  MovieFile file_;
};

}  // namespace

std::unique_ptr<Writer> open_video_writer(const std::shared_ptr<Device>& device,
                                          const WriterOptions& options) {
  const Codec codec = choose_codec(options);
  const ImageFormat format = video_format(options, codec);
  AtomicFile target(options.path, options.overwrite);
  Encoder encoder = open_video_encoder(codec, format, options,
                                       device->is_cuda() && options.encoder != EncoderChoice::software);
  const bool needs_nvenc = options.encoder == EncoderChoice::nvenc;
  if (!encoder.codec || (needs_nvenc && !std::string_view(encoder.codec->codec->name).ends_with("_nvenc"))) {
    throw write_error(options.path,
                      fmt::format("no {} {}encoder here takes {}x{} in {}; choose another {}", name_of(codec),
                                  needs_nvenc ? "NVENC " : "", format.size.width, format.size.height,
                                  describe(format.pixels).name,
                                  needs_nvenc ? "--encoder" : "size or codec, or free some memory"));
  }
  return std::make_unique<VideoWriter>(device, options, std::move(target), std::move(encoder));
}

}  // namespace seamline::media
