#include "render/shared_texture.h"

#if SEAMLINE_WITH_CUDA
#include <cuda_gl_interop.h>

#include "compute/device/cuda/check.h"
#endif

namespace seamline {

#if SEAMLINE_WITH_CUDA

namespace {

cudaStream_t stream_of(const Queue& queue) {
  return static_cast<cudaStream_t>(queue.stream());
}

}  // namespace

bool SharedTexture::is_possible(const Device& device) {
  if (!device.is_cuda()) return false;
  unsigned count = 0;
  int drawing = -1;
  int computing = 0;
  const bool known = cudaGLGetDevices(&count, &drawing, 1, cudaGLDeviceListAll) == cudaSuccess &&
                     cudaGetDevice(&computing) == cudaSuccess;
  cudaGetLastError();
  return known && count > 0 && drawing == computing;
}

SharedTexture::SharedTexture(Queue& queue, const TextureShape& shape)
    : queue_(queue), texture_(shape.kind), surfaces_{.face_size = shape.size.width, .pixels = shape.pixels} {
  texture_.allocate(shape.size, shape.pixels);
  cuda::check(cudaGraphicsGLRegisterImage(
                  &resource_, texture_.id(), texture_.target(),
                  cudaGraphicsRegisterFlagsSurfaceLoadStore | cudaGraphicsRegisterFlagsWriteDiscard),
              "sharing a picture with OpenGL");
}

SharedTexture::~SharedTexture() {
  drop_surfaces();
  if (mapped_) cudaGraphicsUnmapResources(1, &resource_, stream_of(queue_));
  cudaGraphicsUnregisterResource(resource_);
  if (mapped_event_ != nullptr) cudaEventDestroy(mapped_event_);
}

void SharedTexture::map() {
  constexpr const char* kDoing = "taking a picture from OpenGL";
  if (mapped_event_ == nullptr) {
    cuda::check(cudaEventCreateWithFlags(&mapped_event_, cudaEventDisableTiming), kDoing);
  }
  cuda::check(cudaGraphicsMapResources(1, &resource_, stream_of(queue_)), kDoing);
  mapped_ = true;
  cuda::check(cudaEventRecord(mapped_event_, stream_of(queue_)), kDoing);
  if (texture_.target() == GL_TEXTURE_2D) {
    return cuda::check(cudaGraphicsSubResourceGetMappedArray(&flat_, resource_, 0, 0), kDoing);
  }
  // A surface for each face: one over the whole cubemap takes writes without error, and loses them.
  for (unsigned face = 0; face < 6; ++face) {
    cudaResourceDesc description{.resType = cudaResourceTypeArray};
    cuda::check(cudaGraphicsSubResourceGetMappedArray(&description.res.array.array, resource_, face, 0),
                kDoing);
    cudaSurfaceObject_t surface = 0;
    cuda::check(cudaCreateSurfaceObject(&surface, &description), kDoing);
    surfaces_.faces.at(face) = surface;
  }
}

void SharedTexture::order_after_map(Queue& queue) const {
  cuda::check(cudaStreamWaitEvent(stream_of(queue), mapped_event_), "waiting for OpenGL");
}

void SharedTexture::unmap() {
  drop_surfaces();
  mapped_ = false;
  cuda::check(cudaGraphicsUnmapResources(1, &resource_, stream_of(queue_)), "handing a picture to OpenGL");
}

void SharedTexture::copy_from(Queue& queue, const ImageView& image) const {
  cuda::check(cudaMemcpy2DToArrayAsync(flat_, 0, 0, image.planes[0].data, image.planes[0].stride,
                                       image.format.row_bytes(0), image.format.size.height, cudaMemcpyDefault,
                                       stream_of(queue)),
              "copying a picture for OpenGL");
}

void SharedTexture::drop_surfaces() {
  for (std::uint64_t& face : surfaces_.faces) {
    if (face != 0) cudaDestroySurfaceObject(face);
    face = 0;
  }
}

#else

bool SharedTexture::is_possible(const Device& /*device*/) {
  return false;
}

// None is ever made.
SharedTexture::SharedTexture(Queue& queue, const TextureShape& shape) : queue_(queue), texture_(shape.kind) {}
SharedTexture::~SharedTexture() = default;
void SharedTexture::map() {}
void SharedTexture::order_after_map(Queue& /*queue*/) const {}
void SharedTexture::unmap() {}
void SharedTexture::copy_from(Queue& /*queue*/, const ImageView& /*image*/) const {}

#endif

}  // namespace seamline
