// The kernels that join a reader to the writer.
#pragma once

#include "kernels/format/light.h"
#include "kernels/format/read.h"
#include "kernels/format/write.h"

namespace seamline::kernels {

/// Any conversion, by way of full-resolution pixels.
template <class Reader>
struct Convert : StripKernel {
  static constexpr int kCellsPerThread = Reader::kCellsPerThread;
  Reader read;
  Relight relight;
  PictureWriter write;

  template <class Strip>
  SEAMLINE_INLINE void operator()(const Strip& strip) const {
    Pixels<Strip> pixels;
    typename Strip::Line above[2];
    // Chroma that lies on a cell's top row also takes in the row above, which costs a second reading.
    for (bool last = write.down.before == 0 || strip.y == 0;; last = true) {
      read(strip, last ? strip.y : strip.y - 1, pixels);
      if (relight.wanted) relight(strip, pixels);
      if (last) break;
      write.subsample(strip, pixels, 1, above);
    }
    write(strip, pixels, above);
  }
};

/// Between subsampled formats whose chroma lies in the same columns, where each channel is only scaled.
/// That is most of what happens to video, and it needs no chroma at full resolution.
struct Repack : StripKernel {
  static constexpr int kCellsPerThread = 4;
  Picture from, to;
  ChromaShares down;
  Vec2<float> luma, chroma;  ///< A factor and an offset.

  template <class Strip>
  SEAMLINE_INLINE void operator()(const Strip& strip) const {
    Subsamples<Strip> lines;
    read_subsampled(
        strip, from, strip.y, down, [&](int row, int column) -> auto& { return lines.luma[row][column]; },
        [&](int row, int channel) -> auto& { return lines.chroma[row][channel]; });
    write_subsampled(
        strip, to,
        [&](int row, int column, int group) { return lines.luma[row][column][group] * luma.x + luma.y; },
        [&](int row, int channel, int group) {
          const auto& own = lines.chroma[row][channel][group];
          if (to.chroma_shift_y == 0) return own * chroma.x + chroma.y;
          return (own + lines.chroma[1][channel][group]) * (chroma.x / 2) + chroma.y;
        });
  }
};

}  // namespace seamline::kernels
