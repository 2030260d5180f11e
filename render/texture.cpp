#include "render/texture.h"

#include <cassert>

#include "compute/core/error.h"
#include "render/opengl.h"

namespace seamline {
namespace {

constexpr int kErrorKinds = 8;

struct Storage {
  GLenum internal, channels, sample;
};

Storage storage_of(PixelFormat pixels) {
  if (pixels == PixelFormat::gray8) return {GL_R8, GL_RED, GL_UNSIGNED_BYTE};
  if (describe(pixels).is_float()) return {GL_R32F, GL_RED, GL_FLOAT};
  if (pixels == PixelFormat::rgba64) return {GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT};
  assert(pixels == PixelFormat::rgba);
  return {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE};
}

}  // namespace

Texture::~Texture() {
  release();
}

void Texture::release() {
  if (id_ != 0) gl().glDeleteTextures(1, &id_);
  id_ = 0;
  size_ = {};
}

unsigned Texture::target() const {
  return kind_ == Kind::cube ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D;
}

void Texture::bind() const {
  gl().glBindTexture(target(), id_);
}

void Texture::allocate(Size size, PixelFormat pixels) {
  if (size == size_ && pixels == pixels_) return;
  release();
  // Each kind of error has a flag of its own, and a lost context may report itself for ever.
  for (int flag = 0; flag < kErrorKinds && gl().glGetError() != GL_NO_ERROR;) ++flag;
  gl().glGenTextures(1, &id_);
  bind();
  // Of a cubemap from glTexImage2D, CUDA would reach only the first face, and report no error.
  gl().glTexStorage2D(target(), 1, storage_of(pixels).internal, size.width, size.height);
  if (gl().glGetError() != GL_NO_ERROR) {
    release();
    throw Error(
        "OpenGL has no room for a picture of {}x{}; make the window smaller or close other GPU programs",
        size.width, size.height);
  }
  gl().glTexParameteri(target(), GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  gl().glTexParameteri(target(), GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  gl().glTexParameteri(target(), GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  size_ = size;
  pixels_ = pixels;
}

void Texture::upload(const ImageView& image) {
  const bool cube = kind_ == Kind::cube;
  const Size whole = image.format.size;
  allocate(cube ? Size{whole.width / 3, whole.height / 2} : whole, image.format.pixels);
  bind();
  const Storage storage = storage_of(pixels_);
  const std::ptrdiff_t pixel_bytes = describe(pixels_).components[0].step;
  gl().glPixelStorei(GL_UNPACK_ROW_LENGTH, static_cast<int>(image.planes[0].stride / pixel_bytes));
  for (int face = 0; face < (cube ? 6 : 1); ++face) {
    gl().glTexSubImage2D(cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : GL_TEXTURE_2D, 0, 0, 0, size_.width,
                         size_.height, storage.channels, storage.sample,
                         image.row(0, face / 3 * size_.height) + face % 3 * pixel_bytes * size_.width);
  }
  gl().glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

}  // namespace seamline
