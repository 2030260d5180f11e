// What FFmpeg leaves undone in its use of the SRT library, which it alone links to.
#include <arpa/inet.h>
#include <dlfcn.h>

#include "compute/core/descriptor.h"
#include "compute/media/live/stream_plan.h"

namespace seamline::media {
namespace {

template <class Function>
Function* srt_function(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

/// The library prints to standard error by itself, stream ids included.
void silence_srt() {
  using Handler = void(void*, int, const char*, int, const char*, const char*);
  if (const auto set = srt_function<void(void*, Handler*)>("srt_setloghandler"))
    set(nullptr, [](void*, int, const char*, int, const char*, const char*) {});
}

}  // namespace

std::map<std::string, std::string> prepare_srt(Address& address) {
  static const bool silenced = (silence_srt(), true);
  static_cast<void>(silenced);
  std::map<std::string, std::string> options;
  for (const std::string key : {"passphrase", "streamid"}) {
    if (const std::optional<std::string> value = address.value_of(key)) options[key] = *value;
    std::erase_if(address.query, [&](const std::string& item) { return item.starts_with(key + '='); });
  }
  return options;
}

// The library gives a caller a port on every interface, and FFmpeg has no option against that. Its call comes
// here instead, where the port is first bound to the one address that leads to the peer.
extern "C" int srt_connect(int caller, const sockaddr* peer, int length) {
  union {
    sockaddr any;
    sockaddr_in v4;
    sockaddr_in6 v6;
  } local{};
  socklen_t local_length = sizeof local;
  // Connecting a datagram socket chooses its route, and sends nothing.
  const Descriptor probe(socket(peer->sa_family, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  using Call = int(int, const sockaddr*, int);
  if (connect(probe.get(), peer, length) == 0 && getsockname(probe.get(), &local.any, &local_length) == 0) {
    (peer->sa_family == AF_INET ? local.v4.sin_port : local.v6.sin6_port) = 0;
    // It fails harmlessly in a rendezvous, which is bound already.
    srt_function<Call>("srt_bind")(caller, &local.any, static_cast<int>(local_length));
  }
  return srt_function<Call>("srt_connect")(caller, peer, length);
}

}  // namespace seamline::media
