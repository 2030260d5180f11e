#pragma once

#include "compute/device/image.h"

namespace seamline {

/// Queues a conversion between any two pixel formats and colour specifications. Both images have one size
/// and lie where the queue's kernels can reach them, and `to` is an allocated image.
///
/// - Where only the layout differs, every sample passes through exactly. Otherwise it is rounded once.
/// - A missing alpha is opaque, and an unwanted one is dropped.
/// - Transfers and primaries are converted only if they differ: HDR is tone-mapped to SDR, and SDR enters
///   HDR at reference white. To keep the signal as it is, give `to` the transfer and primaries of `from`.
/// - A Bayer mosaic is developed as its ColourSpec says.
/// - Depth converts to and from depth, and float grey counts as metres. As a picture, near is bright.
///
/// Throws what check_conversion() throws.
void convert(Queue& queue, const Image& from, const Image& to);

/// Throws Error if `to` is a mosaic, if a picture is to become depth, or if a development is impossible.
void check_conversion(const ImageFormat& from, const ImageFormat& to);

}  // namespace seamline
