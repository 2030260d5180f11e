#include "render/cube_ring.h"

#include <algorithm>
#include <atomic>

#include "compute/core/error.h"

namespace seamline {
namespace {

/// Tickets are unique across rings, since a picture may outlive the context for which it was made.
std::uint64_t next_ticket() {
  static std::atomic<std::uint64_t> last{0};
  return ++last;
}

}  // namespace

CubeRing::CubeRing(Device& device, std::function<void()> wake)
    : wake_(std::move(wake)), queue_(device.make_queue()) {}

CubeRing::Slot* CubeRing::free_slot(const Shape& shape) {
  for (Slot& slot : slots_) {
    if (slot.use != Use::free || !slot.cube) continue;
    const CubeSurfaces& faces = slot.cube->surfaces();
    if (faces.face_size == shape.face_size && faces.pixels == shape.pixels) return &slot;
  }
  return nullptr;
}

std::uint64_t CubeRing::fill(int face_size, PixelFormat pixels, Queue& queue, const std::stop_token& stop,
                             const std::function<void(const CubeSurfaces&)>& write) {
  const Shape shape{face_size, pixels};
  std::unique_lock lock(mutex_);
  refused_ = false;
  if (!closed_ && free_slot(shape) == nullptr) {
    wanted_ = shape;
    wake_();
    changed_.wait(lock, stop, [&] { return closed_ || refused_ || free_slot(shape) != nullptr; });
    wanted_.reset();
  }
  if (closed_ || refused_) return 0;
  Slot* slot = free_slot(shape);
  if (slot == nullptr) throw Cancelled();
  slot->use = Use::writing;
  lock.unlock();

  const auto hand_back = [&](Use use) {
    lock.lock();
    slot->use = use;
    slot->ticket = next_ticket();
    changed_.notify_all();
  };
  try {
    slot->cube->order_after_map(queue);
    write(slot->cube->surfaces());
    queue.wait();
  } catch (...) {
    hand_back(Use::free);
    throw;
  }
  hand_back(Use::ready);
  return slot->ticket;
}

void CubeRing::serve() {
  const std::scoped_lock lock(mutex_);
  if (closed_ || !wanted_ || free_slot(*wanted_) != nullptr) return;
  // Every free cubemap has a shape that is no longer wanted.
  for (Slot& slot : slots_) {
    if (slot.use == Use::free) slot.cube.reset();
  }
  const auto slot = std::ranges::find(slots_, Use::free, &Slot::use);
  if (slot == slots_.end()) return;
  try {
    slot->cube.emplace(*queue_, wanted_->face_size, wanted_->pixels).map();
  } catch (const Error&) {
    slot->cube.reset();
    refused_ = true;
  }
  changed_.notify_all();
}

const Texture* CubeRing::show(std::uint64_t ticket) {
  std::unique_lock lock(mutex_);
  const auto next = std::ranges::find(slots_, ticket, &Slot::ticket);
  if (closed_ || next == slots_.end() || next->use != Use::ready) return nullptr;
  next->cube->unmap();
  for (Slot& slot : slots_) {
    if (slot.use == Use::shown) slot.cube->map();
    if (slot.use == Use::shown || (slot.use == Use::ready && slot.ticket < ticket)) slot.use = Use::free;
  }
  next->use = Use::shown;
  changed_.notify_all();
  lock.unlock();
  serve();
  return &next->cube->texture();
}

void CubeRing::close() {
  std::unique_lock lock(mutex_);
  closed_ = true;
  changed_.notify_all();
  changed_.wait(lock, [&] { return std::ranges::count(slots_, Use::writing, &Slot::use) == 0; });
  for (Slot& slot : slots_) slot.cube.reset();
}

}  // namespace seamline
