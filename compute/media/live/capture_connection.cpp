// A V4L2 camera, streaming into mapped buffers.
#include <linux/videodev2.h>

#include <algorithm>

#include "compute/media/frame_format.h"
#include "compute/media/live/capture_node.h"
#include "compute/media/live/connections.h"
#include "compute/media/live/track_changes.h"

namespace seamline::media {
namespace {

struct Mode {
  CaptureCoding coding;
  Size size;
  std::optional<Rational> rate;
};

/// Of those that the source allows: the largest that moves smoothly, at about 30 a second. Compressed comes
/// first, since two bare cameras seldom fit on one USB bus.
Mode choose_mode(const CaptureDevice& device, const Source& source) {
  const FormatOverride& wanted = source.format;
  const std::string& code = source.live->capture_format;
  std::optional<Mode> best;
  std::tuple<double, std::int64_t, double, bool, bool> best_rank;
  for (const CaptureFormat& format : device.formats) {
    const CaptureCoding coding = capture_coding(format.code).value();
    if (code.empty() ? wanted.pixels && wanted.pixels != coding.pixels : code != format.code) continue;
    for (const auto& [size, rates] : format.sizes) {
      std::vector<std::optional<Rational>> choices(rates.begin(), rates.end());
      if (choices.empty()) choices.push_back(wanted.rate);
      for (const std::optional<Rational>& rate : choices) {
        const double speed = rate.value_or(kDefaultRate).to_double();
        const double miss = std::abs(speed / wanted.rate.value_or(kDefaultRate).to_double() - 1);
        if ((wanted.size && wanted.size != size) || (wanted.rate && miss > 0.002)) continue;
        const std::tuple rank(std::min(speed, 23.0), std::int64_t{size.width} * size.height, -miss,
                              coding.codec == AV_CODEC_ID_MJPEG, format.compressed);
        if (best && rank <= best_rank) continue;
        best = {coding, size, rate};
        best_rank = rank;
      }
    }
  }
  if (!best)
    throw input_error(source,
                      "it does not offer that format, size and rate; `seamline info` lists what it does");
  return *best;
}

ColourSpec colour_of(const v4l2_pix_format& format, PixelFormat pixels) {
  ColourSpec colour = untagged_colour(pixels);
  if (describe(pixels).model != ColourModel::yuv) return colour;
  const std::uint32_t matrix = format.ycbcr_enc != V4L2_YCBCR_ENC_DEFAULT
                                   ? format.ycbcr_enc
                                   : V4L2_MAP_YCBCR_ENC_DEFAULT(format.colorspace) + 0U;
  if (matrix == V4L2_YCBCR_ENC_709) colour.matrix = ColourMatrix::bt709;
  if (matrix == V4L2_YCBCR_ENC_BT2020) colour.matrix = ColourMatrix::bt2020;
  if (format.quantization == V4L2_QUANTIZATION_FULL_RANGE ||
      (format.quantization == V4L2_QUANTIZATION_DEFAULT && format.colorspace == V4L2_COLORSPACE_JPEG))
    colour.range = ColourRange::full;
  return colour;
}

class CaptureConnection final : public Connection {
 public:
  CaptureConnection(const Source& source, std::stop_token stop)
      : source_(source), stop_(std::move(stop)), node_(source.files.front()) {
    const std::optional<CaptureDevice> device = node_.describe();
    if (!device) throw node_.error(ENOTTY);
    set_mode(choose_mode(*device, source), device->name);
    map_buffers();
    int type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
    node_.demand(VIDIOC_STREAMON, &type);
  }

  Parcel next() override {
    for (const double end = steady_seconds() + kStallSeconds; steady_seconds() < end;) {
      if (stop_.stop_requested()) throw Cancelled();
      v4l2_buffer buffer = blank_buffer();
      if (!node_.ask(VIDIOC_DQBUF, &buffer)) {
        if (errno != EAGAIN) throw node_.error(errno);
        node_.kernel().poll(node_.number(), kPollMilliseconds);
        continue;
      }
      std::optional<Parcel> parcel = copy(buffer);
      node_.demand(VIDIOC_QBUF, &buffer);
      if (parcel) return std::move(*parcel);
    }
    throw input_error(source_, "it has stopped sending pictures");
  }

  [[nodiscard]] std::optional<double> epoch_seconds() const override { return 0.0; }

 private:
  struct Mapping {
    std::shared_ptr<std::uint8_t> memory;
    std::uint32_t bytes = 0;
  };

  static v4l2_buffer blank_buffer(std::uint32_t index = 0) {
    return {.index = index, .type = V4L2_BUF_TYPE_VIDEO_CAPTURE, .memory = V4L2_MEMORY_MMAP};
  }

  /// A driver changes what it cannot do and still succeeds, so its answers count.
  void set_mode(const Mode& mode, const std::string& name) {
    v4l2_format format{.type = V4L2_BUF_TYPE_VIDEO_CAPTURE};
    v4l2_pix_format& picture = format.fmt.pix;
    picture.width = mode.size.width;
    picture.height = mode.size.height;
    picture.pixelformat = mode.coding.code;
    picture.field = V4L2_FIELD_NONE;
    node_.demand(VIDIOC_S_FMT, &format);
    if (picture.pixelformat != mode.coding.code)
      throw input_error(source_, "it refuses a format that it lists; choose another");
    const Size size{static_cast<int>(picture.width), static_cast<int>(picture.height)};
    check_size(size, source_.files.front().string());

    Rational rate = mode.rate.value_or(kDefaultRate);
    v4l2_streamparm stream{.type = V4L2_BUF_TYPE_VIDEO_CAPTURE};
    v4l2_fract& interval = stream.parm.capture.timeperframe;
    interval = {static_cast<std::uint32_t>(rate.denominator()), static_cast<std::uint32_t>(rate.numerator())};
    if (node_.ask(mode.rate ? VIDIOC_S_PARM : VIDIOC_G_PARM, &stream) && interval.numerator > 0 &&
        interval.denominator > 0)
      rate = {interval.denominator, interval.numerator};

    if (const std::optional<PixelFormat> pixels = mode.coding.pixels) {
      const int stride = static_cast<int>(picture.bytesperline);
      tracks_ = std::make_shared<Tracks>(
          bare_tracks({size, *pixels, colour_of(picture, *pixels)}, stride, rate, name));
      frame_bytes_ = raw_frame_bytes({.pixels = pixels, .size = size, .stride_bytes = stride});
      return;
    }
    const auto video = new_parameters();
    video->codec_type = AVMEDIA_TYPE_VIDEO;
    video->codec_id = mode.coding.codec;
    video->width = size.width;
    video->height = size.height;
    tracks_ = std::make_shared<Tracks>(Tracks{
        {.container = name, .codec = avcodec_get_name(video->codec_id), .detected_rate = rate}, video});
  }

  void map_buffers() {
    v4l2_requestbuffers request{.count = 4, .type = V4L2_BUF_TYPE_VIDEO_CAPTURE, .memory = V4L2_MEMORY_MMAP};
    node_.demand(VIDIOC_REQBUFS, &request);
    for (std::uint32_t i = 0; i < request.count; ++i) {
      v4l2_buffer buffer = blank_buffer(i);
      node_.demand(VIDIOC_QUERYBUF, &buffer);
      auto* memory =
          static_cast<std::uint8_t*>(node_.kernel().map(node_.number(), buffer.length, buffer.m.offset));
      if (memory == nullptr) throw node_.error(errno);
      const auto unmap = [&kernel = node_.kernel(), bytes = buffer.length](std::uint8_t* own) {
        kernel.unmap(own, bytes);
      };
      buffers_.push_back({{memory, unmap}, buffer.length});
      node_.demand(VIDIOC_QBUF, &buffer);
    }
  }

  /// Nothing for a frame that the driver marks as damaged, or that is cut short.
  std::optional<Parcel> copy(const v4l2_buffer& buffer) {
    const Mapping& mapping = buffers_.at(buffer.index);
    const std::int64_t used = std::min(buffer.bytesused, mapping.bytes);
    if ((buffer.flags & V4L2_BUF_FLAG_ERROR) != 0 || used == 0 || used < frame_bytes_) return std::nullopt;
    auto packet = new_packet(frame_bytes_ > 0 ? frame_bytes_ : used);
    std::copy_n(mapping.memory.get(), packet->size, packet->data);
    if (tracks_->video && tracks_->video->codec_id != AV_CODEC_ID_MJPEG) {
      // Few drivers mark their keyframes.
      if (!is_keyframe(*tracks_->video, *packet)) {
        packet->flags = 0;
      } else if (auto video = changed_parameters(*tracks_->video, *packet)) {
        tracks_ = std::make_shared<Tracks>(Tracks{tracks_->info, std::move(video)});
      }
    }
    const bool stamped = (buffer.flags & V4L2_BUF_FLAG_TIMESTAMP_MASK) == V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC;
    const double stamp =
        static_cast<double>(buffer.timestamp.tv_sec) + 1e-6 * static_cast<double>(buffer.timestamp.tv_usec);
    return parcel_of(tracks_, std::move(packet), stamped ? stamp : steady_seconds());
  }

  Source source_;
  std::stop_token stop_;
  CaptureNode node_;  ///< Closing it ends the streaming.
  std::vector<Mapping> buffers_;
  std::shared_ptr<const Tracks> tracks_;
  std::int64_t frame_bytes_ = 0;  ///< Of a bare frame.
};

}  // namespace

std::unique_ptr<Connection> open_device(const Source& source, const std::stop_token& stop) {
  return std::make_unique<CaptureConnection>(source, stop);
}

}  // namespace seamline::media
