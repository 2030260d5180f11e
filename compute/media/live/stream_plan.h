// How FFmpeg is to open an address, and what it may not do there. Private to compute/media.
#pragma once

#include <map>
#include <stop_token>
#include <string>

#include "compute/core/address.h"

namespace seamline::media {

struct StreamPlan {
  Address address;
  std::string format;  ///< FFmpeg's demuxer; empty if it has to be recognised.
  std::map<std::string, std::string> options;
  bool listens = false;  ///< The camera comes to us.
};

/// Throws Error, with the cause alone, for an address that cannot be read safely.
[[nodiscard]] StreamPlan plan_stream(std::string_view whole_address, bool rtsp_over_udp);

/// For every connection that may turn out to use TLS, as after a redirection.
[[nodiscard]] std::map<std::string, std::string> tls_options();

/// For every SRT connection. Keeps the library from printing, and moves the passphrase and the stream id from
/// the address, where FFmpeg would read a + as a space, into the options that it returns.
[[nodiscard]] std::map<std::string, std::string> prepare_srt(Address& address);

/// Whether a host's name is known. FFmpeg's own look-up cannot be interrupted; this one throws Cancelled.
[[nodiscard]] bool can_resolve(const std::string& host, const std::stop_token& stop);

}  // namespace seamline::media
