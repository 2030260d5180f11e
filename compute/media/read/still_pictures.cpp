// One still, or a numbered sequence of them.
extern "C" {
#include <libavutil/pixdesc.h>
}

#include <algorithm>
#include <atomic>
#include <future>
#include <map>
#include <numeric>
#include <set>
#include <thread>

#include "compute/media/frame_format.h"
#include "compute/media/numbered_files.h"
#include "compute/media/read/decoder.h"
#include "compute/media/read/still_alpha.h"
#include "compute/media/tags/boxes.h"

namespace seamline::media {
namespace {

namespace fs = std::filesystem;

struct Frame {
  fs::path file;
  bool listed = true;  ///< It was there when the sequence was opened.
};

/// Numbers tell the time, so that a lost picture does not put a camera out of step,
/// unless they are so sparse that they can only tell the order.
std::vector<Frame> frames_of(const NumberPattern& pattern) {
  const auto files = pattern.list();
  const std::int64_t first = files.begin()->first;
  std::int64_t step = 0;
  for (const auto& [number, path] : files) step = std::gcd(step, number - first);
  const std::int64_t last_index = step == 0 ? 0 : (files.rbegin()->first - first) / step;

  std::vector<Frame> frames;
  if (last_index < 2 * std::ssize(files)) {
    for (std::int64_t i = 0; i <= last_index; ++i)
      frames.push_back({pattern.path_of(first + i * step), files.contains(first + i * step)});
  } else {
    for (const auto& [number, path] : files) frames.push_back({path});
  }
  return frames;
}

/// From EXIF's orientation.
double clockwise_degrees(const AVFrame& frame) {
  const AVFrameSideData* matrix = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX);
  return matrix == nullptr ? 0 : clockwise_degrees_of(matrix->data);
}

/// Refuses the kinds for which FFmpeg would give a black picture.
void check_tiff(const fs::path& path) {
  constexpr std::uint16_t kCompressionTag = 259;
  constexpr std::uint16_t kTileOffsetsTag = 324;
  constexpr int kOldJpeg = 6;
  constexpr int kJpeg = 7;
  if (tiff_field(path, kTileOffsetsTag)) {
    throw read_error(path, "it is a tiled TIFF, which is not supported; save it in strips, or as PNG");
  }
  if (const auto method = tiff_field(path, kCompressionTag); method == kOldJpeg || method == kJpeg) {
    throw read_error(path,
                     "it is a JPEG-compressed TIFF, which is not supported; save it with LZW, or as PNG");
  }
}

/// FFmpeg 5 skips the cICP chunk, which says that a PNG is HDR or wide in gamut.
void read_png_colour(const AVPacket& packet, AVFrame& frame) {
  constexpr std::size_t kSignatureBytes = 8;
  constexpr std::size_t kChunkBytes = 12;  // Its length, name and checksum.
  const std::string_view png(reinterpret_cast<const char*>(packet.data), packet.size);
  for (std::size_t at = kSignatureBytes; at + kChunkBytes <= png.size();
       at += kChunkBytes + big_endian(png.substr(at, 4))) {
    if (png.substr(at + 4, 4) != "cICP") continue;
    const int primaries = packet.data[at + 8];
    const int transfer = packet.data[at + 9];
    if (primaries < AVCOL_PRI_NB) frame.color_primaries = static_cast<AVColorPrimaries>(primaries);
    if (transfer < AVCOL_TRC_NB) frame.color_trc = static_cast<AVColorTransferCharacteristic>(transfer);
    return;
  }
}

/// An open sequence's part of the processor, which all of them share.
class CoreShare {
 public:
  CoreShare() { ++open; }
  CoreShare(const CoreShare&) = delete;
  CoreShare& operator=(const CoreShare&) = delete;
  ~CoreShare() { --open; }

  /// Each holds a picture.
  [[nodiscard]] static int cores() {
    constexpr int kMost = 8;
    return std::clamp(static_cast<int>(std::thread::hardware_concurrency()) / open, 1, kMost);
  }

 private:
  static inline std::atomic<int> open = 0;
};

class StillPictures final : public Pictures {
 public:
  StillPictures(const Source& source, const ReadContext& context) : context_(context) {
    const auto pattern = NumberPattern::parse_input(source.files.front());
    if (pattern) {
      frames_ = frames_of(*pattern);
    } else {
      for (std::error_code error; const fs::path& file : source.files)
        frames_.push_back({file, exists(file, error)});
    }
    if (source.track != 0)
      throw read_error(frames_.front().file, fmt::format("it has no video track {}", source.track));
    info_.kind = pattern || frames_.size() > 1 ? SourceKind::sequence : SourceKind::still;
    info_.detected_rate = kDefaultRate;
    info_.duration_seconds = {std::ssize(frames_), kDefaultRate};
    image_ = decode(frames_.front().file);
    if (info_.kind == SourceKind::sequence) share_.emplace();
  }

  [[nodiscard]] const SourceInfo& info() const override { return info_; }
  [[nodiscard]] DecoderInfo decoder() const override { return decoder_; }

  SourceFrame read(Rational time_seconds, const std::stop_token& stop, Deadline /*deadline*/) override {
    const std::int64_t wanted = nearest_index(time_seconds, std::ssize(frames_));
    if (wanted != index_) decode_ahead(wanted);
    for (std::int64_t index = wanted; index != index_; --index) {
      if (stop.stop_requested()) throw Cancelled();
      if (damaged_.contains(index)) continue;
      try {
        auto begun = ahead_.extract(index);
        image_ = begun ? begun.mapped().get() : decode(frames_.at(index).file);
        index_ = index;
        break;
      } catch (const Error& error) {
        if (index == 0 || has_changed(frames_[index])) throw;
        damaged_.insert(index);
        context_.note(fmt::format("{}; the picture before it stands in for frame {}", error.what(), index));
      }
    }
    return {image_, {index_, kDefaultRate}};
  }

 private:
  /// A picture stands in for one that the camera lost, but not for those of a disk that is pulled out.
  [[nodiscard]] bool has_changed(const Frame& frame) const {
    std::error_code error;
    const auto written = last_write_time(frame.file, error);
    return frame.listed && (error || (written > opened_ && written <= fs::file_time_type::clock::now()));
  }

  /// FFmpeg gives a picture one core, so a reader that takes even steps has the next ones begun on others.
  void decode_ahead(std::int64_t wanted) {
    const std::int64_t step = wanted - index_;
    const bool even = std::exchange(step_, step) == step;
    const int cores = CoreShare::cores();
    std::erase_if(ahead_, [&](const auto& begun) {
      const std::int64_t lead = step > 0 ? begun.first - wanted : wanted - begun.first;
      return lead < 0 || lead > cores * std::abs(step);
    });
    for (int i = 1; even && i < cores; ++i) {
      const std::int64_t index = wanted + i * step;
      if (index < 0 || index >= std::ssize(frames_) || ahead_.contains(index)) continue;
      ahead_[index] = std::async(std::launch::async, [this, index] { return decode(frames_[index].file); });
    }
  }

  /// The first call describes the source. Later ones change nothing, and may run at once.
  Image decode(const fs::path& path) {
    Repacker repacker;
    const InputFile file(path);
    if (!file.is_still()) throw read_error(path, "it is not a still picture, so it cannot be in a sequence");
    const AVCodecID id = file.stream().codecpar->codec_id;
    if (id == AV_CODEC_ID_TIFF) check_tiff(path);
    // The demuxer would split a JPEG at its thumbnail or its attached video.
    const auto packet = own(av_packet_alloc());
    const std::int64_t length = avio_size(file.format().pb);
    if (length > INT_MAX - AV_INPUT_BUFFER_PADDING_SIZE)
      throw read_error(path, "a picture is limited to 2 GB");
    avio_seek(file.format().pb, 0, SEEK_SET);
    const int status = av_get_packet(file.format().pb, packet.get(), static_cast<int>(length));
    if (status < 0) throw read_error(path, status_text(status));

    Decoder decoder(file, context_, "stills are decoded in software");
    decoder.send(packet.get());
    auto frame = decoder.receive();
    if (!frame || (frame->flags & AV_FRAME_FLAG_CORRUPT) != 0) {
      throw read_error(
          path, has_media_signature(path)
                    ? "the picture is truncated or damaged, or of a kind or size that FFmpeg does not read"
                    : "it is not a picture of a known type");
    }
    check_size({frame->width, frame->height}, path.string());
    // The table of pixel formats has alpha only beside RGB.
    const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame->format));
    if ((layout.flags & AV_PIX_FMT_FLAG_ALPHA) != 0 && !describe(format_of(*frame).pixels).has_alpha()) {
      frame = repacker.repack(*frame, layout.comp[0].depth > 8 ? AV_PIX_FMT_RGBA64 : AV_PIX_FMT_RGBA,
                              {frame->width, frame->height});
    }
    // EXR is linear without saying so, and most DPX files say so without being it.
    if (id == AV_CODEC_ID_EXR) frame->color_trc = AVCOL_TRC_LINEAR;
    if (id == AV_CODEC_ID_DPX) frame->color_trc = AVCOL_TRC_UNSPECIFIED;
    if (id == AV_CODEC_ID_PNG) read_png_colour(*packet, *frame);
    if (info_.codec.empty()) {
      const AVCodecDescriptor& codec = *avcodec_descriptor_get(id);
      info_.container = info_.kind == SourceKind::still ? "still picture" : "numbered pictures";
      info_.codec = codec.id == AV_CODEC_ID_MJPEG ? "jpeg" : codec.name;
      info_.stored_pixels = decoder.stored_pixels();
      info_.rotation_degrees = clockwise_degrees(*frame);
      describe_picture(*frame, info_);
      decoder_ = decoder.info();
    }
    const Size size = info_.detected.size;
    if (Size{frame->width, frame->height} != size) {
      throw read_error(path, fmt::format("it is {}x{}, but the sequence is {}x{}", frame->width,
                                         frame->height, size.width, size.height));
    }
    return context_.device ? repacker.borrow(std::move(frame), size) : Image();
  }

  const ReadContext& context_;
  const fs::file_time_type opened_ = fs::file_time_type::clock::now();
  std::vector<Frame> frames_;
  SourceInfo info_;
  DecoderInfo decoder_;
  Image image_;
  std::int64_t index_ = 0;
  std::int64_t step_ = 0;  ///< By which the index last changed.
  std::set<std::int64_t> damaged_;
  std::optional<CoreShare> share_;
  std::map<std::int64_t, std::future<Image>> ahead_;  ///< Last, so that they end before the rest goes.
};

}  // namespace

std::unique_ptr<Pictures> open_stills(const Source& source, const ReadContext& context) {
  return std::make_unique<StillPictures>(source, context);
}

}  // namespace seamline::media

bool seamline::is_premultiplied(const std::filesystem::path& still) {
  constexpr std::uint16_t kExtraSamplesTag = 338;
  constexpr int kAssociatedAlpha = 1;
  const AVCodecID id = media::InputFile(still).stream().codecpar->codec_id;
  return id == AV_CODEC_ID_EXR ||
         (id == AV_CODEC_ID_TIFF && media::tiff_field(still, kExtraSamplesTag) == kAssociatedAlpha);
}
