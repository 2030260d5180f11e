#pragma once

#include <memory>

#include "compute/device/device.h"

namespace seamline {

/// Allocated images are padded to a multiple of this many pixels each way, so kernels may write whole
/// tiles and vectors without testing bounds.
inline constexpr int kImagePadding = 64;

/// A shared handle to a picture. Whoever gets it from allocate() or a pool fills it; once it is handed on,
/// it is complete and never changes.
class Image {
 public:
  Image() = default;

  static Image allocate(const std::shared_ptr<Device>& device, const ImageFormat& format,
                        Memory memory = Memory::device);
  /// Host pixels that `owner` keeps alive, such as a decoder's frame. Kernels on the CPU may read them,
  /// up to 64 bytes past the end of the last row, but not write them.
  static Image borrow(const ImageView& view, std::shared_ptr<const void> owner);

  explicit operator bool() const { return storage_ != nullptr; }
  [[nodiscard]] const ImageView& view() const { return view_; }
  [[nodiscard]] const ImageFormat& format() const { return view_.format; }
  [[nodiscard]] Size size() const { return view_.format.size; }
  /// True if the host cannot read the pixels.
  [[nodiscard]] bool on_gpu() const;
  /// Tells pictures apart, for caches: every allocation, loan and reuse gets a new one.
  [[nodiscard]] std::uint64_t serial() const { return serial_; }

  /// The same pixels, to be read with another matrix, range or curve.
  [[nodiscard]] Image with_colour(const ColourSpec& colour) const;

  /// The texture over a plane that holds 1, 2 or 4 components of one size; 0 unless on_gpu().
  [[nodiscard]] std::uint64_t texture(int plane) const;

 private:
  friend class ImagePool;
  struct Storage;
  Image(std::shared_ptr<Storage> storage, const ImageView& view);

  std::shared_ptr<Storage> storage_;
  ImageView view_;
  std::uint64_t serial_ = 0;
};

/// Recycles images, so that a steady stream of frames allocates nothing. It grows to the number in use at
/// once, and starts afresh when the size or pixel format changes. Any thread; images may outlive it.
class ImagePool {
 public:
  explicit ImagePool(std::shared_ptr<Device> device, Memory memory = Memory::device);

  [[nodiscard]] Image acquire(const ImageFormat& format);

 private:
  struct Shelf;
  std::shared_ptr<Device> device_;
  Memory memory_;
  std::shared_ptr<Shelf> shelf_;
};

/// `image` where the host can read it, or where `device`'s kernels can: itself if it is there already,
/// else a finished copy. For stills and tests; streams copy into pooled images.
[[nodiscard]] Image to_host(const std::shared_ptr<Device>& device, const Image& image);
[[nodiscard]] Image to_device(const std::shared_ptr<Device>& device, const Image& image);

}  // namespace seamline
