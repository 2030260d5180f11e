#pragma once

#include "render/texture_ring.h"

namespace seamline {

/// A TextureRing whose every set is one cubemap.
class CubeRing : public TextureRing {
 public:
  using TextureRing::TextureRing;

  std::uint64_t fill(int face_size, PixelFormat pixels, Queue& queue, const std::stop_token& stop,
                     const std::function<void(const CubeSurfaces&)>& write) {
    return TextureRing::fill({{Texture::Kind::cube, {face_size, face_size}, pixels}}, queue, stop,
                             [&](const Textures& cube) { write(cube.front().surfaces()); });
  }

  const Texture* show(std::uint64_t ticket) {
    const Textures* cube = TextureRing::show(ticket);
    return cube != nullptr ? &cube->front().texture() : nullptr;
  }
};

}  // namespace seamline
