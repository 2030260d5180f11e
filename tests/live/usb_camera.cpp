#include "tests/live/usb_camera.h"

#include <algorithm>
#include <cstring>
#include <thread>

namespace seamline::test {
namespace {

using namespace std::chrono;

constexpr std::uint32_t kBufferBytes = 1U << 16U;

int fail(int number) {
  errno = number;
  return number == 0 ? 0 : -1;
}

template <std::size_t kLength>
void set(std::uint8_t (&field)[kLength], std::string_view text) {
  std::ranges::copy(text, field);
}

}  // namespace

int UsbCamera::open(const std::filesystem::path& path) {
  const std::scoped_lock lock(mutex_);
  if (!plugged_in) return fail(ENOENT);
  if (path == "/dev/video2") return fail(EACCES);
  ++open_nodes;
  return 2 * ++last_number_ + (path == "/dev/video1" ? 1 : 0);
}

void UsbCamera::close(int device) {
  const std::scoped_lock lock(mutex_);
  --open_nodes;
  if (device != owner_) return;
  owner_ = -1;
  streaming_ = false;
  queued_.clear();
}

int UsbCamera::ioctl(int device, unsigned long request, void* argument) {
  const std::scoped_lock lock(mutex_);
  if (!plugged_in) return fail(ENODEV);
  interrupted_ = !interrupted_;
  return fail(interrupted_ ? EINTR : list(device, request, argument));
}

int UsbCamera::list(int device, unsigned long request, void* argument) {
  switch (request) {
    case VIDIOC_QUERYCAP: {
      auto& abilities = *static_cast<v4l2_capability*>(argument);
      set(abilities.card, "Test Webcam");
      set(abilities.bus_info, "usb-1");
      abilities.capabilities =
          V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_META_CAPTURE | V4L2_CAP_STREAMING | V4L2_CAP_DEVICE_CAPS;
      abilities.device_caps =
          V4L2_CAP_STREAMING | (device % 2 == 0 ? V4L2_CAP_VIDEO_CAPTURE : V4L2_CAP_META_CAPTURE);
      return 0;
    }
    case VIDIOC_ENUM_FMT: {
      auto& format = *static_cast<v4l2_fmtdesc*>(argument);
      constexpr std::array kCodes{V4L2_PIX_FMT_YUYV, V4L2_PIX_FMT_SN9C10X, V4L2_PIX_FMT_MJPEG};
      if (format.type != V4L2_BUF_TYPE_VIDEO_CAPTURE || format.index >= kCodes.size()) return EINVAL;
      format.pixelformat = kCodes.at(format.index);
      return 0;
    }
    case VIDIOC_ENUM_FRAMESIZES: {
      auto& size = *static_cast<v4l2_frmsizeenum*>(argument);
      if (size.index >= (size.pixel_format == V4L2_PIX_FMT_YUYV ? 2 : 1)) return EINVAL;
      size.type = V4L2_FRMSIZE_TYPE_DISCRETE;
      size.discrete = {64U << size.index, 48U << size.index};
      return 0;
    }
    case VIDIOC_ENUM_FRAMEINTERVALS: {
      auto& interval = *static_cast<v4l2_frmivalenum*>(argument);
      if (interval.index >= (interval.width == 64 ? 2 : 1)) return EINVAL;
      interval.type = V4L2_FRMIVAL_TYPE_DISCRETE;
      interval.discrete = {1, interval.width == 64 ? 15U << interval.index : 5};
      return 0;
    }
    default: return owner_ >= 0 && owner_ != device ? EBUSY : stream(device, request, argument);
  }
}

int UsbCamera::stream(int device, unsigned long request, void* argument) {
  auto* buffer = static_cast<v4l2_buffer*>(argument);
  switch (request) {
    case VIDIOC_S_FMT: {
      v4l2_pix_format& format = static_cast<v4l2_format*>(argument)->fmt.pix;
      format.bytesperline = format.pixelformat == V4L2_PIX_FMT_YUYV ? 2 * format.width + 32 : 0;
      format.colorspace = V4L2_COLORSPACE_REC709;
      format_ = format;
      return 0;
    }
    case VIDIOC_S_PARM:
      interval_ = static_cast<v4l2_streamparm*>(argument)->parm.capture.timeperframe;
      return 0;
    case VIDIOC_REQBUFS:
      // A driver may grant fewer.
      buffers_.assign(static_cast<v4l2_requestbuffers*>(argument)->count = 3,
                      std::vector<std::uint8_t>(kBufferBytes));
      owner_ = device;
      return 0;
    case VIDIOC_QUERYBUF:
      buffer->length = kBufferBytes;
      buffer->m.offset = buffer->index * kBufferBytes;
      return buffer->index < buffers_.size() ? 0 : EINVAL;
    case VIDIOC_QBUF:
      if (buffer->memory != V4L2_MEMORY_MMAP || std::ranges::count(queued_, buffer->index) > 0) return EINVAL;
      // Whoever reads it from now on gets nonsense.
      std::ranges::fill(buffers_.at(buffer->index), 0);
      queued_.push_back(buffer->index);
      return 0;
    case VIDIOC_STREAMON:
      if (bus_is_full && format_.pixelformat != V4L2_PIX_FMT_MJPEG) return ENOSPC;
      streaming_ = true;
      due_ = steady_clock::now();
      return 0;
    case VIDIOC_DQBUF: return dequeue(*buffer);
    default: return ENOTTY;
  }
}

int UsbCamera::dequeue(v4l2_buffer& buffer) {
  if (!streaming_) return EINVAL;
  if (queued_.empty() || steady_clock::now() < due_) return EAGAIN;
  buffer.index = queued_.front();
  queued_.pop_front();
  const auto stamp = duration_cast<microseconds>(due_.time_since_epoch()).count();
  buffer.timestamp = {stamp / 1'000'000, stamp % 1'000'000};
  buffer.flags = V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC;
  due_ += microseconds(1'000'000 * interval_.numerator / interval_.denominator);
  const bool bare = format_.pixelformat == V4L2_PIX_FMT_YUYV;
  buffer.bytesused = bare ? format_.bytesperline * format_.height : jpeg.size();
  std::vector<std::uint8_t>& bytes = buffers_[buffer.index];
  if (++sequence_ % 3 == 0) {
    buffer.flags |= V4L2_BUF_FLAG_ERROR;
  } else if (bare) {
    for (std::size_t y = 0; y < format_.height; ++y)
      std::fill_n(&bytes[y * format_.bytesperline], 2 * format_.width, kLuma);
  } else {
    std::ranges::copy(jpeg, bytes.begin());
  }
  return 0;
}

void* UsbCamera::map(int /*device*/, std::size_t /*bytes*/, std::int64_t offset) {
  const std::scoped_lock lock(mutex_);
  ++mappings;
  return buffers_.at(offset / kBufferBytes).data();
}

void UsbCamera::poll(int /*device*/, int /*milliseconds*/) {
  std::this_thread::sleep_for(5ms);
}

}  // namespace seamline::test
