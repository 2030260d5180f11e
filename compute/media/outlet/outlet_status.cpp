#include "compute/media/outlet/outlet_status.h"

#include <array>

#include "compute/core/address.h"
#include "compute/media/numbered_files.h"
#include "compute/media/write/output_format.h"

namespace seamline {

OutletKind outlet_kind(std::string_view address) {
  const std::string name = public_address(address, AddressUse::output);
  if (const std::optional<Address> parsed = Address::parse(address)) {
    const bool rtmp = parsed->scheme == "rtmp" || parsed->scheme == "rtmps";
    if (!rtmp && parsed->scheme != "srt") {
      throw Error("cannot send to {}: use rtmp://, rtmps:// or srt://, or name a playlist or a recording",
                  name);
    }
    if (parsed->host.empty() && (rtmp || parsed->value_of("mode") != "listener"))
      throw Error("cannot send to {}: it names no host", name);
    if (!rtmp && parsed->port.empty()) throw Error("cannot send to {}: SRT needs a port", name);
    return rtmp ? OutletKind::rtmp : OutletKind::srt;
  }
  const std::string extension = media::extension_of(address);
  if (extension == ".mp4" || extension == ".mov" || extension == ".mkv" || extension == ".ts")
    return OutletKind::recording;
  if (extension != ".m3u8") {
    throw media::write_error(name,
                             "end a recording's name in .mp4, .mov, .mkv or .ts, and a playlist's in .m3u8");
  }
  // FFmpeg's HLS muxer has no way to escape them.
  for (std::size_t at = name.find('%'); at != std::string::npos; at = name.find('%', at + 1)) {
    const std::size_t letter = name.find_first_not_of("0123456789", at + 1);
    if (std::string_view("dvV").find(name.at(letter)) != std::string_view::npos)
      throw media::write_error(name, "a playlist's path cannot hold %d or %v; choose another");
  }
  return OutletKind::hls;
}

std::string_view name_of(OutletPhase phase) {
  return std::array{"connecting", "sending", "retrying", "closing", "closed"}.at(
      static_cast<std::size_t>(phase));
}

}  // namespace seamline
