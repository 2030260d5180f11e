#include "compute/media/live/live_source.h"

#include <algorithm>

#include "compute/core/secrets.h"
#include "compute/media/live/capture_kernel.h"
#include "compute/media/live/connections.h"
#include "compute/media/live/parcel_decoder.h"
#include "compute/media/live/stream_plan.h"
#include "compute/media/read/pictures.h"

namespace seamline {

namespace fs = std::filesystem;

std::optional<LiveKind> live_kind_of(std::string_view typed) {
  if (Address::parse(typed)) return LiveKind::stream;
  if (typed.starts_with("/dev/video") || typed.starts_with("/dev/v4l/") || is_capture_node(typed))
    return LiveKind::device;
  std::error_code error;
  if (typed == "-" || fs::is_fifo(typed, error)) return LiveKind::pipe;
  return std::nullopt;
}

Source live_source(std::string_view typed, const FormatOverride& format) {
  const std::optional<LiveKind> kind = live_kind_of(typed);
  if (!kind) {
    // It may be an address that lacks its scheme, and so hold a password.
    throw Error("that is not a camera's address, such as rtsp://camera/stream, nor a device or a named pipe");
  }
  Source source{.files = {typed}, .format = format, .live = LiveInput{*kind}};
  if (kind == LiveKind::stream) {
    try {
      static_cast<void>(media::plan_stream(typed, false));
    } catch (const Error& error) {
      throw media::input_error(source, error.what());
    }
    const KeptAddress kept = keep_secrets(typed);
    source.files = {kept.address};
    source.live->secrets_id = kept.secrets_id;
  } else if (typed != "-") {
    source.files = {fs::absolute(typed)};
  }
  if (kind == LiveKind::pipe) static_cast<void>(media::pipe_tracks(source));
  return source;
}

std::string name_of_input(const Source& source) {
  if (source.files.empty()) return {};
  const fs::path& first = source.files.front();
  if (!source.has_address()) return first.filename().string();
  return first == "-" ? "standard input" : public_address(first.string());
}

bool is_live(const Project& project) {
  return std::ranges::any_of(project.sources, [](const Source& source) { return source.live.has_value(); });
}

LiveLook look_at_live(const Source& source, const std::stop_token& stop) {
  if (source.live.value().kind == LiveKind::pipe)
    return {media::overridden(media::pipe_tracks(source).info, source)};
  const auto connection = Connection::open(source, stop);
  ParcelDecoder decoder(Device::open(DeviceChoice::cpu));
  std::vector<LivePicture> pictures;
  for (const double end = media::steady_seconds() + kKeyframeSeconds; media::steady_seconds() < end;
       pictures.clear()) {
    const Parcel parcel = connection->next();
    if (!parcel.is_sound) decoder.decode(parcel, source, false, pictures);
    for (const LivePicture& picture : pictures) {
      if (picture.image) return {decoder.info(), picture.image};
    }
  }
  throw media::input_error(source, kNothingDecodes);
}

}  // namespace seamline
