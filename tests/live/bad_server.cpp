#include "tests/live/bad_server.h"

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>

#include <list>
#include <random>

#include "compute/core/descriptor.h"
#include "compute/core/error.h"

namespace seamline::test {
namespace {

sockaddr_in loopback(int port) {
  return {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
}

bool is_readable(const Descriptor& socket, int milliseconds) {
  pollfd wanted{socket.get(), POLLIN};
  return poll(&wanted, 1, milliseconds) > 0;
}

}  // namespace

BadServer::BadServer(std::string answer) {
  const auto server = std::make_shared<Descriptor>(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const sockaddr_in address = loopback(port_);
  if (bind(server->get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      listen(server->get(), 8) != 0)
    throw Error("port {} is taken", port_);
  thread_ = std::jthread([this, server, answer = std::move(answer)](const std::stop_token& stop) {
    for (std::list<Descriptor> callers; !stop.stop_requested();) {
      if (!is_readable(*server, 20)) continue;
      const Descriptor& caller = callers.emplace_back(accept4(server->get(), nullptr, nullptr, SOCK_CLOEXEC));
      ++callers_;
      if (is_readable(caller, 1000))
        send(caller.get(), answer.data(), answer.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    }
  });
}

std::string BadServer::address(std::string_view scheme) const {
  return fmt::format("{}://127.0.0.1:{}/a", scheme, port_);
}

std::string garbage(std::size_t bytes, unsigned seed) {
  std::mt19937 random(seed);
  std::string text(bytes, 0);
  for (char& byte : text) byte = static_cast<char>(random());
  return text;
}

void send_datagram(int loopback_port, std::string_view bytes) {
  const Descriptor sender(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  const sockaddr_in address = loopback(loopback_port);
  sendto(sender.get(), bytes.data(), bytes.size(), 0, reinterpret_cast<const sockaddr*>(&address),
         sizeof address);
}

}  // namespace seamline::test
