#pragma once

#include "compute/stitch/stitcher.h"
#include "render/texture.h"

struct cudaArray;
struct cudaGraphicsResource;
struct CUevent_st;

namespace seamline {

struct TextureShape {
  Texture::Kind kind = Texture::Kind::flat;
  Size size;  ///< Of a face, for a cube.
  PixelFormat pixels = PixelFormat::rgba;
  bool operator==(const TextureShape&) const = default;
};

/// A picture or cubemap that OpenGL and CUDA take turns to use. What takes no queue is for the GUI thread,
/// with the context current. Failures throw Error.
class SharedTexture {
 public:
  /// Whether the current context runs on `device`.
  [[nodiscard]] static bool is_possible(const Device& device);

  /// Maps and unmaps on `queue`, which must outlive it.
  SharedTexture(Queue& queue, const TextureShape& shape);
  SharedTexture(const SharedTexture&) = delete;
  SharedTexture& operator=(const SharedTexture&) = delete;
  ~SharedTexture();

  /// Hands it to CUDA, once OpenGL has drawn what it was asked to.
  void map();
  /// Makes what is next put on `queue` wait for that.
  void order_after_map(Queue& queue) const;
  /// Hands it back. CUDA must have finished writing.
  void unmap();

  /// Queues a copy into a mapped flat texture, from an image of its size and format.
  void copy_from(Queue& queue, const ImageView& image) const;
  /// A cube's faces, which are valid while it is mapped.
  [[nodiscard]] const CubeSurfaces& surfaces() const { return surfaces_; }
  [[nodiscard]] const Texture& texture() const { return texture_; }

 private:
  void drop_surfaces();

  Queue& queue_;
  Texture texture_;
  CubeSurfaces surfaces_;
  cudaArray* flat_ = nullptr;
  cudaGraphicsResource* resource_ = nullptr;
  CUevent_st* mapped_event_ = nullptr;
  bool mapped_ = false;
};

}  // namespace seamline
