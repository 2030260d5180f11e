#pragma once

#include <atomic>
#include <string>
#include <thread>

#include "tests/support/servers.h"

namespace seamline::test {

/// A TCP server on loopback that answers whoever speaks to it with the same bytes, and then keeps the socket
/// open.
class BadServer {
 public:
  explicit BadServer(std::string answer);

  /// "SCHEME://127.0.0.1:PORT/a"
  [[nodiscard]] std::string address(std::string_view scheme) const;
  [[nodiscard]] int callers() const { return callers_; }

 private:
  int port_ = free_port();
  std::atomic<int> callers_ = 0;
  std::jthread thread_;
};

[[nodiscard]] std::string garbage(std::size_t bytes, unsigned seed = 1);
void send_datagram(int loopback_port, std::string_view bytes);

}  // namespace seamline::test
