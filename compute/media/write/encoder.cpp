#include "compute/media/write/encoder.h"

extern "C" {
#include <libavutil/cpu.h>
#include <libavutil/pixdesc.h>
}

#include <algorithm>
#include <cmath>

#include "compute/media/frame_format.h"
#include "compute/media/read/nvdec.h"

namespace seamline::media {
namespace {

/// An encoder by name, with its options as FFmpeg's command line spells them.
struct Recipe {
  const char* name;
  std::string options;
  std::optional<PixelFormat> pixels;  ///< Where it wants another layout of the same samples.
};

/// From `worst` at quality 1 to `best` at 100.
int scaled_quality(const WriterOptions& options, double worst, double best) {
  const int quality = std::clamp(options.settings.quality.value_or(kDefaultQuality), 1, 100);
  return static_cast<int>(std::lround(std::lerp(worst, best, (quality - 1) / 99.0)));
}

/// The options for the settings' bit rate, whose peaks may reach `peak_percent` of it, or anything if that is
/// 0; or else `by_quality`.
std::string rate_control(const WriterOptions& options, std::int64_t peak_percent,
                         const std::string& by_quality) {
  constexpr std::int64_t kMost = INT_MAX / 1000;
  const std::optional<int>& kilobits = options.settings.kilobits_per_second;
  if (!kilobits) return by_quality;
  if (peak_percent == 0) return fmt::format("b={}k", *kilobits);
  return fmt::format("b={}k maxrate={}k bufsize={}k", *kilobits,
                     std::min(*kilobits * peak_percent / 100, kMost),
                     std::min(*kilobits * std::int64_t{2}, kMost));
}

/// Loss would turn invalid distances into far ones, and near ones into others, along every edge.
bool needs_lossless(const WriterOptions& options) {
  const ExportSettings& settings = options.settings;
  return settings.pixels == PixelFormat::depth_yuv420 && !settings.quality && !settings.kilobits_per_second;
}

std::vector<Recipe> nvenc_recipes(Codec codec, PixelFormat pixels, const WriterOptions& options) {
  const bool deep = pixels == PixelFormat::yuv420p10;
  if ((pixels != PixelFormat::yuv420p && !deep) || (deep && codec == Codec::h264)) return {};
  const char* name = codec == Codec::h264 ? "h264_nvenc" : codec == Codec::hevc ? "hevc_nvenc" : "av1_nvenc";
  if (codec == Codec::prores || codec == Codec::ffv1 || needs_lossless(options)) return {};
  return {{name,
           fmt::format("preset={} rc=vbr {}", options.fastest ? "p1" : "p5",
                       rate_control(options, 150,
                                    fmt::format("b=0 maxrate=800M cq={}", scaled_quality(options, 42, 12)))),
           deep ? PixelFormat::p010 : PixelFormat::nv12}};
}

std::vector<Recipe> software_recipes(Codec codec, PixelFormat pixels, const WriterOptions& options) {
  const bool fastest = options.fastest;
  const auto aim = [&](double worst, double best, int peak_percent = 0) {
    return rate_control(options, peak_percent,
                        fmt::format("b=0 crf={}", scaled_quality(options, worst, best)));
  };
  if (needs_lossless(options) && codec == Codec::h264) return {{"libx264", "preset=veryfast qp=0"}};
  if (needs_lossless(options) && codec == Codec::hevc)
    return {{"libx265", "preset=veryfast x265-params=log-level=none:lossless=1"}};
  switch (codec) {
    case Codec::h264:
      return {{"libx264", fmt::format("preset={} {}", fastest ? "ultrafast" : "veryfast", aim(40, 8, 150))}};
    case Codec::hevc:
      // For its first seconds x265 spends all that its cap and its buffer allow, whatever the average.
      return {{"libx265", fmt::format("preset={} {} x265-params=log-level=none:vbv-init=0.3",
                                      fastest ? "ultrafast" : "veryfast", aim(42, 10, 120))}};
    case Codec::av1:
      return {{"libsvtav1", fmt::format("preset={} {}", fastest ? 12 : 9, aim(58, 12))},
              {"libaom-av1",
               fmt::format("usage=realtime cpu-used={} row-mt=1 {}", fastest ? 8 : 6, aim(58, 12))}};
    case Codec::prores: {
      // Proxy, LT, 422 and HQ by quality; 4444 for full chroma.
      const int profile = pixels == PixelFormat::yuv444p10 ? 4 : std::min(scaled_quality(options, 0, 4), 3);
      const std::string settings = fmt::format("profile={} vendor=apl0", profile);
      return {{"prores_aw", settings}, {"prores_ks", settings}};
    }
    case Codec::ffv1: return {{"ffv1", "level=3 slicecrc=1 g=1"}, {"ffv1", "g=1"}};
  }
  return {};
}

std::vector<Recipe> live_recipes(Codec codec, double pixels_per_second, int kilobits, bool try_gpu) {
  const bool hevc = codec == Codec::hevc;
  const std::string limits = fmt::format(" forced-idr=1 bf=0 b={0}k maxrate={0}k bufsize={0}k", kilobits);
  std::vector<Recipe> recipes;
  if (try_gpu)
    recipes.push_back(
        {hevc ? "hevc_nvenc" : "h264_nvenc", "preset=p3 tune=ll rc=cbr zerolatency=1 delay=0" + limits});
  // The better preset must leave most of the processor to the decoders and the stitch.
  constexpr double kEasyPixelsPerCoreSecond = 6e6;
  const bool easy = !hevc && pixels_per_second < kEasyPixelsPerCoreSecond * av_cpu_count();
  recipes.push_back({hevc ? "libx265" : "libx264",
                     fmt::format("preset={} tune=zerolatency {}{}", easy ? "veryfast" : "ultrafast",
                                 hevc ? "x265-params=log-level=none:open-gop=0" : "sc_threshold=0", limits)});
  return recipes;
}

Encoder try_encoder(const Recipe& recipe, ImageFormat format, AVPixelFormat stored,
                    const WriterOptions& options, int flags) {
  const AVCodec* found = avcodec_find_encoder_by_name(recipe.name);
  if (found == nullptr) return {};
  auto codec = own(avcodec_alloc_context3(found));
  format.pixels = recipe.pixels.value_or(format.pixels);
  codec->width = format.size.width;
  codec->height = format.size.height;
  codec->pix_fmt = stored != AV_PIX_FMT_NONE ? stored : to_ffmpeg(carrier_of(format.pixels));
  codec->sample_aspect_ratio = {1, 1};
  av_reduce(&codec->framerate.num, &codec->framerate.den, options.rate.numerator(),
            options.rate.denominator(), INT_MAX);
  codec->time_base = av_inv_q(codec->framerate);
  codec->gop_size = options.keyframe_interval > 0
                        ? options.keyframe_interval
                        : static_cast<int>(std::clamp<std::int64_t>((options.rate * 2).round(), 1, 600));
  codec->flags |= flags;
  codec->thread_count = 0;
  set_colour_tags(*codec, format);
  if (std::string_view(recipe.name).ends_with("_nvenc") && !attach_gpu(*codec)) return {};

  AVDictionary* settings = nullptr;
  av_dict_parse_string(&settings, recipe.options.c_str(), "=", " ", 0);
  const int status = avcodec_open2(codec.get(), found, &settings);
  av_dict_free(&settings);
  return {status < 0 ? nullptr : std::move(codec), format};
}

}  // namespace

Encoder open_video_encoder(Codec codec, const ImageFormat& format, const WriterOptions& options,
                           bool try_gpu) {
  std::vector<Recipe> recipes =
      try_gpu ? nvenc_recipes(codec, format.pixels, options) : std::vector<Recipe>();
  std::ranges::move(software_recipes(codec, format.pixels, options), std::back_inserter(recipes));
  for (const Recipe& recipe : recipes) {
    Encoder encoder = try_encoder(recipe, format, AV_PIX_FMT_NONE, options, AV_CODEC_FLAG_GLOBAL_HEADER);
    if (encoder.codec) return encoder;
  }
  return {};
}

Owned<AVCodecContext> open_live_encoder(Codec codec, const ImageFormat& format, Rational rate,
                                        int kilobits_per_second, bool try_gpu) {
  const double pixels_per_second = rate.to_double() * format.size.width * format.size.height;
  for (const Recipe& recipe : live_recipes(codec, pixels_per_second, kilobits_per_second, try_gpu)) {
    Encoder encoder =
        try_encoder(recipe, format, AV_PIX_FMT_NONE, {.rate = rate}, AV_CODEC_FLAG_GLOBAL_HEADER);
    if (encoder.codec) return std::move(encoder.codec);
  }
  return {};
}

std::string video_encoder_name(Codec codec, bool try_gpu) {
  const WriterOptions options;
  const ImageFormat format{{320, 192}, PixelFormat::yuv420p};
  for (const Recipe& recipe : nvenc_recipes(codec, format.pixels, options)) {
    if (try_gpu && try_encoder(recipe, format, AV_PIX_FMT_NONE, options, 0).codec) return recipe.name;
  }
  for (const Recipe& recipe : software_recipes(codec, format.pixels, options)) {
    if (avcodec_find_encoder_by_name(recipe.name) != nullptr) return recipe.name;
  }
  return {};
}

Encoder open_still_encoder(StillType type, const ImageFormat& format, const WriterOptions& options) {
  // Each thread works on a picture of its own.
  const std::string threads = output_kind(options.path) == OutputKind::sequence ? "" : " threads=1";
  const bool depth = describe(format.pixels).model == ColourModel::depth;
  AVPixelFormat stored = to_ffmpeg(carrier_of(format.pixels));
  Recipe recipe{};
  switch (type) {
    case StillType::png:
      // On a photograph, more effort saves under a tenth of the size and takes over twice as long.
      recipe = {"png", "pred=sub compression_level=1"};
      if (describe(format.pixels).bytes == 2) stored = av_pix_fmt_swap_endianness(stored);
      break;
    case StillType::jpeg:
      recipe = {"mjpeg",
                fmt::format("flags=+qscale qmin={0} qmax={0}", std::max(scaled_quality(options, 12, -1), 1))};
      break;
    case StillType::tiff:
      // LZW is four times as fast, but would make 16-bit samples larger than they are.
      recipe = {"tiff",
                describe(format.pixels).bytes == 1 ? "compression_algo=lzw" : "compression_algo=deflate"};
      break;
    case StillType::exr:
      recipe = {"exr",
                fmt::format("compression=zip1 format={}", depth || options.whole_floats ? "float" : "half")};
      break;
  }
  recipe.options += threads;
  return try_encoder(recipe, format, stored, options, 0);
}

void encode(AVCodecContext& codec, const AVFrame* frame, const std::filesystem::path& path,
            const std::function<void(AVPacket&)>& use) {
  const auto packet = own(av_packet_alloc());
  int status = avcodec_send_frame(&codec, frame);
  while (status >= 0 && (status = avcodec_receive_packet(&codec, packet.get())) >= 0) use(*packet);
  if (status != AVERROR(EAGAIN) && status != AVERROR_EOF) {
    throw write_error(path, fmt::format("the encoder {} failed: {}", codec.codec->name, status_text(status)));
  }
}

void name_hevc_for_apple(AVStream& stream) {
  if (stream.codecpar->codec_id == AV_CODEC_ID_HEVC) stream.codecpar->codec_tag = MKTAG('h', 'v', 'c', '1');
}

void throw_write_status(const std::filesystem::path& path, int status) {
  // FFmpeg's own codes are four-letter tags, far beyond any errno.
  constexpr int kLargestErrno = 4095;
  if (status >= -kLargestErrno) throw_write_error(path, AVUNERROR(status));
  throw write_error(path, status_text(status));
}

AVCodecID codec_id(Codec codec) {
  constexpr std::array kIds{AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_AV1, AV_CODEC_ID_PRORES,
                            AV_CODEC_ID_FFV1};
  return kIds.at(static_cast<std::size_t>(codec));
}

}  // namespace seamline::media
