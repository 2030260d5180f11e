#include "compute/media/read/complaints.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <string_view>

#include "compute/media/ffmpeg.h"

namespace seamline::media {
namespace {

/// Tickets are numbers, so that a late complaint touches nothing that has gone.
std::atomic<std::uintptr_t> last_ticket{0};
std::array<std::atomic<std::uintptr_t>, 1024> complaints;

/// Decoders also complain of metadata, and of the pictures before a seek.
bool tells_of_damage(std::string_view format) {
  constexpr std::array kSigns{"concealing",                     // H.264 and the MPEGs
                              "cu_qp_delta",  "CABAC_MAX_BIN",  // HEVC
                              "CRC mismatch",                   // FFV1
                              "error y=",     "overread %d",    // JPEG
                              "Decoded only", "Uncompressing failed", "went out of bounds"};  // TIFF
  return std::ranges::any_of(kSigns,
                             [&](const char* sign) { return format.find(sign) != std::string_view::npos; });
}

}  // namespace

void* new_ticket() {
  return reinterpret_cast<void*>(++last_ticket);
}

bool drew_complaint(const void* ticket) {
  const auto number = reinterpret_cast<std::uintptr_t>(ticket);
  return number != 0 && complaints[number % complaints.size()] == number;
}

void hear_complaints(void* object, int level, const char* format, va_list /*values*/) {
  if (object == nullptr || level > AV_LOG_INFO) return;
  const AVClass* type = *static_cast<const AVClass**>(object);
  const void* ticket = nullptr;
  if (type == avformat_get_class() && level <= AV_LOG_ERROR) {
    ticket = static_cast<const AVFormatContext*>(object)->opaque;
  } else if (type == avcodec_get_class() && tells_of_damage(format)) {
    ticket = static_cast<const AVCodecContext*>(object)->opaque;
  }
  const auto number = reinterpret_cast<std::uintptr_t>(ticket);
  if (number != 0) complaints[number % complaints.size()] = number;
}

}  // namespace seamline::media
