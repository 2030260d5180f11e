#pragma once

#include "compute/device/image.h"

namespace seamline {

/// Queues a conversion between any two pixel formats, matrices, ranges and sitings. Both images have one
/// size and lie where the queue's kernels can reach them, and `to` is an allocated image. A missing alpha
/// is opaque.
void convert(Queue& queue, const Image& from, const Image& to);

}  // namespace seamline
