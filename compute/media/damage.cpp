#include "compute/media/damage.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <string_view>

#include "compute/media/boxes.h"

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

bool has_inner_zeros(std::string_view slice) {
  constexpr char kZeros[8] = {};
  const void* found = memmem(slice.data(), slice.size(), kZeros, sizeof kZeros);
  if (found == nullptr) return false;
  // Some cameras pad a slice, or follow it with a start code.
  const std::size_t next = slice.find_first_not_of('\0', static_cast<const char*>(found) - slice.data());
  return next != std::string_view::npos && slice[next] != 1;
}

}  // namespace

void* new_ticket() {
  return reinterpret_cast<void*>(++last_ticket);
}

bool drew_complaint(const void* ticket) {
  const auto number = reinterpret_cast<std::uintptr_t>(ticket);
  return complaints[number % complaints.size()] == number;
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

bool has_blank_stretch(const AVPacket& packet, const AVCodecParameters& codec) {
  const bool hevc = codec.codec_id == AV_CODEC_ID_HEVC;
  if (!hevc && codec.codec_id != AV_CODEC_ID_H264) return false;
  // In MP4 and Matroska each unit follows its length, whose own size is in the configuration record.
  const int place = hevc ? 21 : 4;
  if (codec.extradata_size <= place || codec.extradata[0] != 1) return false;
  const std::size_t length_bytes = (codec.extradata[place] & 3U) + 1;

  std::string_view rest(reinterpret_cast<const char*>(packet.data), packet.size);
  while (rest.size() > length_bytes) {
    const std::string_view unit = rest.substr(length_bytes, big_endian(rest.substr(0, length_bytes)));
    const unsigned header = static_cast<std::uint8_t>(rest[length_bytes]);
    const bool slice = hevc ? header >> 1U < 32 : (header & 31U) <= 5;
    if (slice && has_inner_zeros(unit)) return true;
    rest.remove_prefix(length_bytes + unit.size());
  }
  return false;
}

}  // namespace seamline::media
