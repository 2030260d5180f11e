#pragma once

#include "compute/stitch/stitcher.h"
#include "render/texture.h"

struct cudaGraphicsResource;
struct CUevent_st;

namespace seamline {

/// A cubemap that OpenGL and CUDA take turns to use. All but order_after_map() is for the GUI thread, with
/// the context current. Failures throw Error.
class SharedCube {
 public:
  /// Whether the current context runs on `device`.
  [[nodiscard]] static bool is_possible(const Device& device);

  /// Maps and unmaps on `queue`, which must outlive it.
  SharedCube(Queue& queue, int face_size, PixelFormat pixels);
  SharedCube(const SharedCube&) = delete;
  SharedCube& operator=(const SharedCube&) = delete;
  ~SharedCube();

  /// Hands the faces to CUDA, once OpenGL has drawn what it was asked to.
  void map();
  /// Makes what is next put on `queue` wait for that.
  void order_after_map(Queue& queue) const;
  /// Hands them back. CUDA must have finished writing.
  void unmap();

  /// The faces are valid while it is mapped.
  [[nodiscard]] const CubeSurfaces& surfaces() const { return surfaces_; }
  [[nodiscard]] const Texture& texture() const { return texture_; }

 private:
  void drop_surfaces();

  Queue& queue_;
  Texture texture_{Texture::Kind::cube};
  CubeSurfaces surfaces_;
  cudaGraphicsResource* resource_ = nullptr;
  CUevent_st* mapped_event_ = nullptr;
  bool mapped_ = false;
};

}  // namespace seamline
