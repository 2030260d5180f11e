#pragma once

#include "compute/core/image.h"

namespace seamline {

/// An OpenGL picture or cubemap of rgba, rgba64, gray8 or one float, filtered bilinearly. A context of its
/// share group must be current for every call, and for its destruction.
class Texture {
 public:
  enum class Kind { flat, cube };

  explicit Texture(Kind kind) : kind_(kind) {}
  Texture(const Texture&) = delete;
  Texture& operator=(const Texture&) = delete;
  ~Texture();

  /// The size is a face's. If it or the format changes, so does id(). Throws Error if memory runs out.
  void allocate(Size size, PixelFormat pixels);
  /// Takes host pixels. A cube's are laid out as cube_output() says.
  void upload(const ImageView& image);
  void bind() const;

  /// 0 until it is allocated.
  [[nodiscard]] unsigned id() const { return id_; }
  [[nodiscard]] unsigned target() const;
  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] PixelFormat pixels() const { return pixels_; }

 private:
  void release();

  Kind kind_;
  unsigned id_ = 0;
  Size size_;
  PixelFormat pixels_ = PixelFormat::rgba;
};

}  // namespace seamline
