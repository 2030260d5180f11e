#include "compute/media/slices.h"

#include <cstring>
#include <string_view>

#include "compute/media/boxes.h"

namespace seamline::media {
namespace {

constexpr unsigned kH264Idr = 5;

/// `test` gets the type and the bytes of each slice.
template <class Test>
bool any_slice(const AVPacket& packet, const AVCodecContext& codec, Test test) {
  const bool hevc = codec.codec_id == AV_CODEC_ID_HEVC;
  if (!hevc && codec.codec_id != AV_CODEC_ID_H264) return false;
  // Each unit follows its length, whose own size is in the configuration record.
  const int place = hevc ? 21 : 4;
  if (codec.extradata_size <= place || codec.extradata[0] != 1) return false;
  const std::size_t length_bytes = (codec.extradata[place] & 3U) + 1;

  std::string_view rest(reinterpret_cast<const char*>(packet.data), packet.size);
  while (rest.size() > length_bytes) {
    const std::string_view unit = rest.substr(length_bytes, big_endian(rest.substr(0, length_bytes)));
    const unsigned header = static_cast<std::uint8_t>(rest[length_bytes]);
    const unsigned type = hevc ? header >> 1U : header & 31U;
    if (type <= (hevc ? 31 : kH264Idr) && test(type, unit)) return true;
    rest.remove_prefix(length_bytes + unit.size());
  }
  return false;
}

}  // namespace

bool has_blank_stretch(const AVPacket& packet, const AVCodecContext& codec) {
  return any_slice(packet, codec, [](unsigned /*type*/, std::string_view slice) {
    constexpr char kZeros[8] = {};
    const void* found = memmem(slice.data(), slice.size(), kZeros, sizeof kZeros);
    if (found == nullptr) return false;
    // Some cameras pad a slice, or follow it with a start code.
    const std::size_t next = slice.find_first_not_of('\0', static_cast<const char*>(found) - slice.data());
    return next != std::string_view::npos && slice[next] != 1;
  });
}

bool is_h264_idr(const AVPacket& packet, const AVCodecContext& codec) {
  return codec.codec_id == AV_CODEC_ID_H264 &&
         any_slice(packet, codec, [](unsigned type, std::string_view /*slice*/) { return type == kH264Idr; });
}

}  // namespace seamline::media
