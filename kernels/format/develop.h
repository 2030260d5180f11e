// The kernel for mosaics, depth as a picture, changes of light, and the rare ways of subsampling chroma: on
// the top row, or at an odd width. It has every stage, and pays for that in registers.
#pragma once

#include "kernels/format/depth.h"
#include "kernels/format/light.h"
#include "kernels/format/mosaic.h"

namespace seamline::kernels {

struct Develop : StripKernel {
  static constexpr int kCellsPerThread = 1;
  static constexpr bool kNeedsEdges = true;
  enum class Source { picture, mosaic, depth };

  Source source = Source::picture;
  PictureReader read;
  Demosaic demosaic;
  Relight relight;
  PictureWriter<Affine> write;

  template <class Strip>
  SEAMLINE_INLINE void operator()(const Strip& strip) const {
    Pixels<Strip> pixels;
    typename Strip::Line above[2];
    // Chroma that lies on a cell's top row also takes in the row above, which costs a second reading.
    for (bool last = !write.down.looks_back;; last = true) {
      const int y = last || strip.y == 0 ? strip.y : strip.y - 1;
      if (source == Source::mosaic) {
        demosaic(strip, read.picture, y, pixels);
      } else if (source == Source::depth) {
        show_depth(strip, read.picture, y, pixels);
      } else {
        read(strip, y, pixels);
      }
      if (relight.wanted) relight(strip, pixels);
      if (last) break;
      write.subsample(strip, pixels, 1, above);
    }
    write(strip, pixels, above);
  }
};

}  // namespace seamline::kernels
