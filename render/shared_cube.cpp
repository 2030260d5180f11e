#include "render/shared_cube.h"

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

bool SharedCube::is_possible(const Device& device) {
  if (!device.is_cuda()) return false;
  unsigned count = 0;
  int drawing = -1;
  int computing = 0;
  const bool known = cudaGLGetDevices(&count, &drawing, 1, cudaGLDeviceListAll) == cudaSuccess &&
                     cudaGetDevice(&computing) == cudaSuccess;
  cudaGetLastError();
  return known && count > 0 && drawing == computing;
}

SharedCube::SharedCube(Queue& queue, int face_size, PixelFormat pixels)
    : queue_(queue), surfaces_{.face_size = face_size, .pixels = pixels} {
  texture_.allocate({face_size, face_size}, pixels);
  cuda::check(cudaGraphicsGLRegisterImage(
                  &resource_, texture_.id(), GL_TEXTURE_CUBE_MAP,
                  cudaGraphicsRegisterFlagsSurfaceLoadStore | cudaGraphicsRegisterFlagsWriteDiscard),
              "sharing a cubemap with OpenGL");
}

SharedCube::~SharedCube() {
  drop_surfaces();
  if (mapped_) cudaGraphicsUnmapResources(1, &resource_, stream_of(queue_));
  cudaGraphicsUnregisterResource(resource_);
  if (mapped_event_ != nullptr) cudaEventDestroy(mapped_event_);
}

void SharedCube::map() {
  constexpr const char* kDoing = "taking a cubemap from OpenGL";
  if (mapped_event_ == nullptr) {
    cuda::check(cudaEventCreateWithFlags(&mapped_event_, cudaEventDisableTiming), kDoing);
  }
  cuda::check(cudaGraphicsMapResources(1, &resource_, stream_of(queue_)), kDoing);
  mapped_ = true;
  cuda::check(cudaEventRecord(mapped_event_, stream_of(queue_)), kDoing);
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

void SharedCube::order_after_map(Queue& queue) const {
  cuda::check(cudaStreamWaitEvent(stream_of(queue), mapped_event_), "waiting for OpenGL");
}

void SharedCube::unmap() {
  drop_surfaces();
  mapped_ = false;
  cuda::check(cudaGraphicsUnmapResources(1, &resource_, stream_of(queue_)), "handing a cubemap to OpenGL");
}

void SharedCube::drop_surfaces() {
  for (std::uint64_t& face : surfaces_.faces) {
    if (face != 0) cudaDestroySurfaceObject(face);
    face = 0;
  }
}

#else

bool SharedCube::is_possible(const Device& /*device*/) {
  return false;
}

// No cube is ever made.
SharedCube::SharedCube(Queue& queue, int /*face_size*/, PixelFormat /*pixels*/) : queue_(queue) {}
SharedCube::~SharedCube() = default;
void SharedCube::map() {}
void SharedCube::order_after_map(Queue& /*queue*/) const {}
void SharedCube::unmap() {}

#endif

}  // namespace seamline
