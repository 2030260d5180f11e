#include "compute/media/read/slices.h"

#include <cstring>
#include <string_view>

#include "compute/media/tags/boxes.h"

namespace seamline::media {
namespace {

constexpr unsigned kH264Idr = 5;
constexpr std::string_view kStartCode("\0\0\1", 3);

/// The size of `bytes` if it is not there. Unlike string_view::find(), it does not stop at every zero.
std::size_t find(std::string_view bytes, std::string_view wanted) {
  const void* found = memmem(bytes.data(), bytes.size(), wanted.data(), wanted.size());
  return found == nullptr ? bytes.size() : static_cast<const char*>(found) - bytes.data();
}

/// `test` gets the type and the bytes of each slice.
template <class Test>
bool any_slice(const AVPacket& packet, const AVCodecContext& codec, Test test) {
  const bool hevc = codec.codec_id == AV_CODEC_ID_HEVC;
  if (packet.size == 0 || (!hevc && codec.codec_id != AV_CODEC_ID_H264)) return false;
  // Each unit follows its length, whose own size is in the configuration record, or else a start code.
  const int place = hevc ? 21 : 4;
  const bool counted = codec.extradata_size > place && codec.extradata[0] == 1;
  const std::size_t prefix_bytes = counted ? (codec.extradata[place] & 3U) + 1 : kStartCode.size();

  std::string_view rest(reinterpret_cast<const char*>(packet.data), packet.size);
  if (!counted) rest.remove_prefix(find(rest, kStartCode));
  while (rest.size() > prefix_bytes) {
    const std::string_view body = rest.substr(prefix_bytes);
    const std::string_view unit =
        body.substr(0, counted ? big_endian(rest.substr(0, prefix_bytes)) : find(body, kStartCode));
    const unsigned header = static_cast<std::uint8_t>(body.front());
    const unsigned type = hevc ? header >> 1U : header & 31U;
    if (type <= (hevc ? 31 : kH264Idr) && test(type, unit)) return true;
    rest = body.substr(unit.size());
  }
  return false;
}

}  // namespace

bool has_blank_stretch(const AVPacket& packet, const AVCodecContext& codec) {
  return any_slice(packet, codec, [](unsigned /*type*/, std::string_view slice) {
    constexpr char kZeros[8] = {};
    // Some cameras pad a slice, or follow it with a start code.
    const std::size_t next = slice.find_first_not_of('\0', find(slice, {kZeros, sizeof kZeros}));
    return next != std::string_view::npos && slice[next] != 1;
  });
}

bool is_h264_idr(const AVPacket& packet, const AVCodecContext& codec) {
  return codec.codec_id == AV_CODEC_ID_H264 &&
         any_slice(packet, codec, [](unsigned type, std::string_view /*slice*/) { return type == kH264Idr; });
}

}  // namespace seamline::media
