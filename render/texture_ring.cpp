#include "render/texture_ring.h"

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

TextureRing::TextureRing(Device& device, std::function<void()> wake)
    : wake_(std::move(wake)), queue_(device.make_queue()) {}

void TextureRing::Slot::clear() {
  textures.clear();
  shapes.clear();
}

TextureRing::Slot* TextureRing::free_slot(const Shapes& shapes) {
  for (Slot& slot : slots_) {
    if (slot.use == Use::free && slot.shapes == shapes) return &slot;
  }
  return nullptr;
}

std::uint64_t TextureRing::fill(const Shapes& shapes, Queue& queue, const std::stop_token& stop,
                                const std::function<void(const Textures&)>& write) {
  std::unique_lock lock(mutex_);
  refused_ = false;
  if (!closed_ && free_slot(shapes) == nullptr) {
    wanted_ = shapes;
    wake_();
    changed_.wait(lock, stop, [&] { return closed_ || refused_ || free_slot(shapes) != nullptr; });
    wanted_.reset();
  }
  if (closed_ || refused_) return 0;
  Slot* slot = free_slot(shapes);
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
    for (const SharedTexture& texture : slot->textures) texture.order_after_map(queue);
    write(slot->textures);
    queue.wait();
  } catch (...) {
    hand_back(Use::free);
    throw;
  }
  hand_back(Use::ready);
  return slot->ticket;
}

void TextureRing::serve() {
  const std::scoped_lock lock(mutex_);
  if (closed_ || !wanted_ || free_slot(*wanted_) != nullptr) return;
  // Every free set has shapes that are no longer wanted.
  for (Slot& slot : slots_) {
    if (slot.use == Use::free) slot.clear();
  }
  const auto slot = std::ranges::find(slots_, Use::free, &Slot::use);
  if (slot == slots_.end()) return;
  try {
    for (const TextureShape& shape : *wanted_) slot->textures.emplace_back(*queue_, shape).map();
    slot->shapes = *wanted_;
  } catch (const Error&) {
    slot->clear();
    refused_ = true;
  }
  changed_.notify_all();
}

const TextureRing::Textures* TextureRing::show(std::uint64_t ticket) {
  std::unique_lock lock(mutex_);
  const auto next = std::ranges::find(slots_, ticket, &Slot::ticket);
  if (closed_ || next == slots_.end() || next->use != Use::ready) return nullptr;
  std::ranges::for_each(next->textures, &SharedTexture::unmap);
  for (Slot& slot : slots_) {
    if (slot.use == Use::shown) std::ranges::for_each(slot.textures, &SharedTexture::map);
    if (slot.use == Use::shown || (slot.use == Use::ready && slot.ticket < ticket)) slot.use = Use::free;
  }
  next->use = Use::shown;
  changed_.notify_all();
  lock.unlock();
  serve();
  return &next->textures;
}

void TextureRing::close() {
  std::unique_lock lock(mutex_);
  closed_ = true;
  changed_.notify_all();
  changed_.wait(lock, [&] { return std::ranges::count(slots_, Use::writing, &Slot::use) == 0; });
  for (Slot& slot : slots_) slot.clear();
}

}  // namespace seamline
