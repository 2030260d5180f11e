// From what a user types to a live source. Nothing here connects, except look_at_live().
#pragma once

#include <stop_token>
#include <string>
#include <string_view>

#include "compute/device/image.h"
#include "compute/media/read/source_info.h"

namespace seamline {

/// A network address, a device, a named pipe or "-". Nothing for anything else, such as a file.
[[nodiscard]] std::optional<LiveKind> live_kind_of(std::string_view typed);

/// Stores the address's secrets, so the source holds none. Throws Error if it is not live, if its scheme
/// cannot be read, or if `format` does not describe a pipe.
[[nodiscard]] Source live_source(std::string_view typed, const FormatOverride& format = {});

/// For people: an address without secrets, or a file's name.
[[nodiscard]] std::string name_of_input(const Source& source);

/// Whether any source is live.
[[nodiscard]] bool is_live(const Project& project);

struct LiveLook {
  SourceInfo info;
  Image picture;  ///< In the host's memory. Empty for a pipe, which is left unread.
};

/// Connects to a source that has_address(), takes one picture and hangs up. Throws Error within some
/// seconds if there is none, and Cancelled on a stop.
[[nodiscard]] LiveLook look_at_live(const Source& source, const std::stop_token& stop = {});

}  // namespace seamline
