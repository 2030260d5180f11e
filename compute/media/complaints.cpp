#include "compute/media/complaints.h"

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

bool tells_of_damage(const AVCodecContext& codec, int level, std::string_view format) {
  const AVCodecDescriptor* type = avcodec_descriptor_get(codec.codec_id);
  if (type != nullptr && (type->props & AV_CODEC_PROP_INTRA_ONLY) != 0) {
    // Webcams put private data in every JPEG.
    return level <= AV_LOG_ERROR && !format.starts_with("unable to decode APP");
  }
  // The others also complain of metadata, and of the pictures before a seek.
  constexpr std::array kSigns{"concealing", "cu_qp_delta", "CABAC_MAX_BIN", "CRC mismatch"};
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
  } else if (const auto* codec = static_cast<const AVCodecContext*>(object);
             type == avcodec_get_class() && tells_of_damage(*codec, level, format)) {
    ticket = codec->opaque;
  }
  const auto number = reinterpret_cast<std::uintptr_t>(ticket);
  if (number != 0) complaints[number % complaints.size()] = number;
}

}  // namespace seamline::media
