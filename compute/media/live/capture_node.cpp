#include "compute/media/live/capture_node.h"

#include <linux/videodev2.h>

#include <algorithm>
#include <cstring>

#include "compute/media/read/input_file.h"

namespace seamline {
namespace media {
namespace {

using enum PixelFormat;

const CaptureCoding kCodings[] = {{V4L2_PIX_FMT_YUYV, yuyv422},
                                  {V4L2_PIX_FMT_UYVY, uyvy422},
                                  {V4L2_PIX_FMT_NV12, nv12},
                                  {V4L2_PIX_FMT_NV21, nv21},
                                  {V4L2_PIX_FMT_YUV420, yuv420p},
                                  {V4L2_PIX_FMT_YVU420, yv12},
                                  {V4L2_PIX_FMT_YUV422P, yuv422p},
                                  {V4L2_PIX_FMT_RGB24, rgb24},
                                  {V4L2_PIX_FMT_BGR24, bgr24},
                                  {V4L2_PIX_FMT_XBGR32, bgr0},
                                  {V4L2_PIX_FMT_BGR32, bgr0},
                                  {V4L2_PIX_FMT_GREY, gray8},
                                  {V4L2_PIX_FMT_Y10, gray10},
                                  {V4L2_PIX_FMT_Y12, gray12},
                                  {V4L2_PIX_FMT_Y16, gray16},
                                  {V4L2_PIX_FMT_SRGGB8, bayer_rggb8},
                                  {V4L2_PIX_FMT_SBGGR8, bayer_bggr8},
                                  {V4L2_PIX_FMT_SGRBG8, bayer_grbg8},
                                  {V4L2_PIX_FMT_SGBRG8, bayer_gbrg8},
                                  {V4L2_PIX_FMT_SRGGB10, bayer_rggb10},
                                  {V4L2_PIX_FMT_SBGGR10, bayer_bggr10},
                                  {V4L2_PIX_FMT_SGRBG10, bayer_grbg10},
                                  {V4L2_PIX_FMT_SGBRG10, bayer_gbrg10},
                                  {V4L2_PIX_FMT_SRGGB12, bayer_rggb12},
                                  {V4L2_PIX_FMT_SBGGR12, bayer_bggr12},
                                  {V4L2_PIX_FMT_SGRBG12, bayer_grbg12},
                                  {V4L2_PIX_FMT_SGBRG12, bayer_gbrg12},
                                  {V4L2_PIX_FMT_MJPEG, {}, AV_CODEC_ID_MJPEG},
                                  {V4L2_PIX_FMT_JPEG, {}, AV_CODEC_ID_MJPEG},
                                  {V4L2_PIX_FMT_H264, {}, AV_CODEC_ID_H264},
                                  {V4L2_PIX_FMT_HEVC, {}, AV_CODEC_ID_HEVC}};

std::string text_of(std::uint32_t code) {
  std::string text;
  for (; code != 0; code >>= 8U) text += static_cast<char>(code & 0xFFU);
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

template <std::size_t kLength>
std::string text_of(const std::uint8_t (&field)[kLength]) {
  return {field, std::ranges::find(field, 0)};
}

Size size_of(std::uint32_t width, std::uint32_t height) {
  return {static_cast<int>(width), static_cast<int>(height)};
}

/// A range of sizes is offered as its largest, and the usual ones within it.
std::vector<Size> sizes_in(const v4l2_frmsize_stepwise& range) {
  std::vector<Size> sizes{size_of(range.max_width, range.max_height)};
  const auto fits = [](std::uint32_t side, std::uint32_t least, std::uint32_t most, std::uint32_t step) {
    return side >= least && side <= most && (side - least) % std::max(step, 1U) == 0;
  };
  for (const Size size : {Size{3840, 2160}, Size{1920, 1080}, Size{1280, 720}, Size{640, 480}}) {
    if (size != sizes.front() && fits(size.width, range.min_width, range.max_width, range.step_width) &&
        fits(size.height, range.min_height, range.max_height, range.step_height))
      sizes.push_back(size);
  }
  return sizes;
}

}  // namespace

std::optional<CaptureCoding> capture_coding(std::string_view code) {
  for (const CaptureCoding& coding : kCodings) {
    if (text_of(coding.code) == code) return coding;
  }
  return std::nullopt;
}

CaptureNode::CaptureNode(std::filesystem::path path) : path_(std::move(path)), number_(kernel_->open(path_)) {
  if (number_ < 0) throw error(errno);
}

CaptureNode::~CaptureNode() {
  kernel_->close(number_);
}

bool CaptureNode::ask(unsigned long request, void* argument) const {
  while (kernel_->ioctl(number_, request, argument) != 0) {
    if (errno != EINTR) return false;
  }
  return true;
}

void CaptureNode::demand(unsigned long request, void* argument) const {
  if (!ask(request, argument)) throw error(errno);
}

Error CaptureNode::error(int number) const {
  switch (number) {
    case ENOSPC:
      return read_error(
          path_,
          "there is not enough USB bandwidth left for it; choose MJPEG or a smaller size or rate, "
          "or plug it into a port on another controller");
    case EBUSY: return read_error(path_, "another program is using it");
    case EACCES:
      return read_error(path_, "this user may not use it; join the group \"video\" and log in again");
    case ENOENT:
    case ENXIO:
    case ENODEV: return read_error(path_, "it is not plugged in");
    case ENOTTY: return read_error(path_, "it is not a camera; `seamline info` lists those");
    default: return read_error(path_, std::generic_category().message(number));
  }
}

std::optional<CaptureDevice> CaptureNode::describe() const {
  v4l2_capability abilities{};
  demand(VIDIOC_QUERYCAP, &abilities);
  constexpr std::uint32_t kNeeded = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
  const bool own = (abilities.capabilities & V4L2_CAP_DEVICE_CAPS) != 0;
  if (((own ? abilities.device_caps : abilities.capabilities) & kNeeded) != kNeeded) return std::nullopt;

  CaptureDevice device{path_, text_of(abilities.card), text_of(abilities.bus_info)};
  for (v4l2_fmtdesc format{.type = V4L2_BUF_TYPE_VIDEO_CAPTURE}; ask(VIDIOC_ENUM_FMT, &format);
       ++format.index) {
    const std::string code = text_of(format.pixelformat);
    if (const auto coding = capture_coding(code))
      device.formats.push_back({code, text_of(format.description), !coding->pixels, sizes_of(coding->code)});
  }
  if (device.formats.empty()) device.error = read_error(path_, "none of its formats is supported").what();
  return device;
}

std::vector<CaptureSize> CaptureNode::sizes_of(std::uint32_t code) const {
  std::vector<Size> sizes;
  for (v4l2_frmsizeenum size{.pixel_format = code}; ask(VIDIOC_ENUM_FRAMESIZES, &size); ++size.index) {
    if (size.type != V4L2_FRMSIZE_TYPE_DISCRETE) {
      sizes = sizes_in(size.stepwise);
      break;
    }
    sizes.push_back(size_of(size.discrete.width, size.discrete.height));
  }
  // A capture card lists none, and has that of its signal.
  if (v4l2_format now{.type = V4L2_BUF_TYPE_VIDEO_CAPTURE}; sizes.empty() && ask(VIDIOC_G_FMT, &now))
    sizes.push_back(size_of(now.fmt.pix.width, now.fmt.pix.height));
  std::ranges::stable_sort(sizes, std::greater(),
                           [](Size size) { return std::int64_t{size.width} * size.height; });
  std::vector<CaptureSize> result;
  for (const Size size : sizes) result.push_back({size, rates_of(code, size)});
  return result;
}

std::vector<Rational> CaptureNode::rates_of(std::uint32_t code, Size size) const {
  std::vector<Rational> rates;
  const auto add = [&](const v4l2_fract& interval) {
    if (interval.numerator > 0 && interval.denominator > 0)
      rates.emplace_back(interval.denominator, interval.numerator);
  };
  v4l2_frmivalenum interval{.pixel_format = code,
                            .width = static_cast<std::uint32_t>(size.width),
                            .height = static_cast<std::uint32_t>(size.height)};
  for (; ask(VIDIOC_ENUM_FRAMEINTERVALS, &interval); ++interval.index) {
    if (interval.type == V4L2_FRMIVAL_TYPE_DISCRETE) {
      add(interval.discrete);
      continue;
    }
    add(interval.stepwise.min);
    add(interval.stepwise.max);
    for (const int usual : {60, 50, 30, 25, 15}) {
      if (rates.size() >= 2 && usual < rates[0] && usual > rates[1]) rates.emplace_back(usual);
    }
    break;
  }
  std::ranges::sort(rates, std::greater());
  rates.erase(std::unique(rates.begin(), rates.end()), rates.end());
  return rates;
}

}  // namespace media

std::vector<CaptureDevice> capture_devices() {
  std::vector<CaptureDevice> devices;
  for (const std::filesystem::path& path : capture_kernel()->nodes()) {
    try {
      if (auto device = media::CaptureNode(path).describe()) devices.push_back(std::move(*device));
    } catch (const Error& error) {
      devices.push_back({.path = path, .name = path.filename().string(), .error = error.what()});
    }
  }
  return devices;
}

}  // namespace seamline
