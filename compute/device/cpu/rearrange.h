// A short cut for conversions that only move bytes. A GPU has no need of it: its arithmetic keeps up with its
// memory.
#pragma once

#include "compute/core/image.h"

namespace seamline::cpu {

/// Where a component of the target comes from.
struct Origin {
  int component = -1;  ///< Of the source; negative for a constant.
  double code = 0;     ///< The constant.
  int shift = 0;       ///< Bits to move up by, between 16-bit YUV formats.
};

/// Copies samples to another layout with the same kind of sample. A component keeps its size, except that
/// 8-bit rows may be halved in number, by their mean. `to` is an allocated image.
void rearrange(const ImageView& from, const ImageView& to, const std::array<Origin, 4>& origins);

}  // namespace seamline::cpu
