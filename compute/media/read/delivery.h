// Private to compute/media.
#pragma once

#include "compute/media/read/pictures.h"

namespace seamline::media {

/// Both have the same size and pixel format.
void copy_on_host(const ImageView& from, const ImageView& to);

/// A picture's last step: its source's overrides, and the way to the device's memory.
class Delivery {
 public:
  /// The context must outlive it.
  explicit Delivery(const ReadContext& context)
      : context_(context), pinned_pool_(context.device, Memory::host), gpu_pool_(context.device) {}

  /// With `staged`, an upload goes through pinned memory, which is quicker for a stream of pictures that are
  /// not there already. Throws Error if the overrides do not fit.
  [[nodiscard]] Image operator()(Image image, const Source& source, bool staged);

 private:
  const ReadContext& context_;
  ImagePool pinned_pool_;
  ImagePool gpu_pool_;
};

}  // namespace seamline::media
