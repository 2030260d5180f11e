#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "compute/core/atomic_file.h"
#include "compute/core/project.h"
#include "compute/device/image.h"
#include "compute/media/parts/part_tag.h"

namespace seamline {

/// Of ExportSettings::quality, from 1 to 100.
inline constexpr int kDefaultQuality = 75;

enum class OutputKind {
  video,     ///< .mp4, .mov, .mkv
  still,     ///< .png, .jpg, .tif, .exr
  sequence,  ///< The same, with %d or %04d in the file's name.
  y4m,
  raw,  ///< .raw, .yuv, or "-" for standard output.
};

/// From the name alone. Throws Error, listing the types, if it is none of them.
[[nodiscard]] OutputKind output_kind(const std::filesystem::path& path);

[[nodiscard]] bool is_exr(const std::filesystem::path& path);

/// The file that frame `number` of a sequence goes to.
[[nodiscard]] std::filesystem::path numbered_path(const std::filesystem::path& pattern, std::int64_t number);

/// The codecs that a video file of this name can hold, the default first.
[[nodiscard]] std::vector<Codec> codecs_for(const std::filesystem::path& path);

/// Interleaved floats, which the writer asks for as it goes: exactly as many as the pictures last.
struct SoundTrack {
  int sample_rate = 48000;
  int channels = 2;
  std::function<void(std::span<float>)> read;
  /// For a part of a film: where it starts, and a way to any sample of the whole film's sound. The writer
  /// then reads a little before and after the pictures too, so that parts join without a break.
  Rational start_seconds;
  std::function<void(std::int64_t sample)> seek;
};

enum class EncoderChoice {
  automatic,  ///< NVENC where it takes the picture, and else software.
  software,
  nvenc,
};

struct WriterOptions {
  std::filesystem::path path;
  Overwrite overwrite = Overwrite::refuse;
  Size size;
  Rational rate = 30;
  ExportSettings settings;
  /// The deepest of the inputs. The output keeps its depth, transfer and primaries where it can.
  ImageFormat footage{.pixels = PixelFormat::yuv420p};
  /// Of an equirectangular picture's width. It adds the 360° tags.
  std::optional<double> sphere_degrees;
  double sphere_rise = 0;           ///< As Output::rise.
  std::optional<SoundTrack> sound;  ///< Only videos use it.
  std::int64_t first_number = 0;    ///< Of a sequence's files.
  std::int64_t frame_count = 0;     ///< If known, a sequence's existing files are refused at the start.
  bool whole_floats = false;        ///< An EXR file keeps 32 bits, where a picture needs only 16.
  bool fastest = false;             ///< Trades file size for encoding time.
  int keyframe_interval = 0;        ///< In frames; 0 for two seconds.
  EncoderChoice encoder = EncoderChoice::automatic;
  std::optional<PartTag> part;  ///< A video keeps it, with the name of its encoder.
  std::stop_token stop;         ///< Makes the wait for a large still throw Cancelled.
};

/// Writes pictures to a file, which appears only once finish() has succeeded: destroying the writer before
/// that leaves nothing behind. Failures throw Error, naming the file and the cause. One thread at a time.
class Writer {
 public:
  /// Finds an encoder that works, and that the output can be written, before any frame is made.
  static std::unique_ptr<Writer> open(const std::shared_ptr<Device>& device, const WriterOptions& options);
  virtual ~Writer() = default;

  /// What write() takes: stitch or convert straight into this.
  [[nodiscard]] virtual const ImageFormat& format() const = 0;
  /// "libx264", "hevc_nvenc", "png", "raw".
  [[nodiscard]] virtual std::string encoder() const = 0;

  /// `image` is complete, in format(), and in the host's memory or the GPU's. The writer may keep the
  /// handle for a few frames. A still takes one image.
  virtual void write(const Image& image) = 0;
  virtual void finish() = 0;
};

struct CodecSupport {
  Codec codec;
  std::string encoder;  ///< The one that a writer would use on the device; empty if none works.
  std::string decoder;  ///< The software decoder; empty if FFmpeg has none.
  bool nvdec = false;   ///< The device is a GPU, and FFmpeg can hand it this codec.
};

/// On a GPU this tries NVENC, which takes a moment.
[[nodiscard]] std::vector<CodecSupport> codec_support(const std::shared_ptr<Device>& device);

}  // namespace seamline
