#pragma once

#include "compute/stereo/prober.h"
#include "kernels/depth/finish.h"

namespace seamline {

enum class Borders {
  drawn,   ///< By a warp: sharp, and at different places in the two pictures.
  filmed,  ///< Part of the footage: blurred by its codec, and at one place in both, where they match.
};

/// The steps around a match that change its pictures and its disparities in place. One thread at a time.
class Finisher {
 public:
  explicit Finisher(std::shared_ptr<Device> device) : device_(std::move(device)) {}

  /// Brings 16-bit pictures that use only their low bits, as sensors' files do, up to the full scale. It
  /// waits for the queue.
  void amplify(Queue& queue, const std::array<Image, 2>& greys);
  /// Invalidates what lies on or beside black borders, and then fills the other holes if the settings say so.
  void clear_borders(Queue& queue, const std::array<Image, 2>& greys, const DepthSettings& settings,
                     const Image& disparities, Borders borders = Borders::drawn);
  /// Of a grayf32 image. It waits for the queue.
  [[nodiscard]] double valid_fraction(Queue& queue, const Image& values);

 private:
  std::shared_ptr<Device> device_;
  Buffer<unsigned> bits_;
  Buffer<kernels::Span> spans_;
  Buffer<float> holed_;
  Buffer<int> counts_;
};

}  // namespace seamline
