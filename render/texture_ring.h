#pragma once

#include <array>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>
#include <vector>

#include "render/shared_texture.h"

namespace seamline {

/// The sets of textures that a worker fills through CUDA while OpenGL shows another: one on the screen, one
/// on its way there, and one being written. Each is made when it is first needed.
///
/// fill() is for one worker. The rest is for the GUI thread, with the context current.
class TextureRing {
 public:
  using Shapes = std::vector<TextureShape>;
  using Textures = std::deque<SharedTexture>;

  /// `wake` is called on the worker, and must lead the GUI thread to call serve() without waiting for it.
  TextureRing(Device& device, std::function<void()> wake);

  /// Calls `write` with free textures of those shapes, waits for `queue`, and returns a ticket for show().
  /// Returns 0 once the ring is closed. Throws Cancelled on a stop.
  std::uint64_t fill(const Shapes& shapes, Queue& queue, const std::stop_token& stop,
                     const std::function<void(const Textures&)>& write);

  /// Makes the textures that the worker waits for. If they cannot be had, fill() returns 0.
  void serve();
  /// The textures with that ticket's picture, valid until the next show(); null if the ticket is not of this
  /// ring. Earlier tickets lapse. Throws Error if the GPU fails.
  const Textures* show(std::uint64_t ticket);
  /// Waits for a write that is under way, and frees the textures. Call it before the context goes.
  void close();

 private:
  enum class Use { free, writing, ready, shown };
  struct Slot {
    Textures textures;  ///< Mapped unless they are shown.
    Shapes shapes;
    Use use = Use::free;
    std::uint64_t ticket = 0;

    void clear();
  };

  Slot* free_slot(const Shapes& shapes);

  std::function<void()> wake_;
  std::unique_ptr<Queue> queue_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::array<Slot, 3> slots_;
  std::optional<Shapes> wanted_;
  bool refused_ = false;
  bool closed_ = false;
};

}  // namespace seamline
