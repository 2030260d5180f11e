// The kernels for grey, RGB and YUV. The first is the general one, and the others are short cuts.
#pragma once

#include "kernels/format/read.h"
#include "kernels/format/write.h"

namespace seamline::kernels {

/// By way of full-resolution pixels.
template <class Map>
struct Convert : StripKernel {
  static constexpr int kCellsPerThread = 2;
  PictureReader read;
  PictureWriter<Map> write;

  template <class Strip>
  SEAMLINE_INLINE void operator()(const Strip& strip) const {
    Pixels<Strip> pixels;
    read(strip, strip.y, pixels);
    write(strip, pixels);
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

/// From 8-bit video with a luma plane to packed 8-bit RGB, without storing any pixels on the way.
struct Decode : StripKernel {
  static constexpr int kCellsPerThread = 4;
  static constexpr bool kBytesOnly = true;
  Picture from, to;
  ChromaShares across, down;
  bool crossed = false;  ///< RGB's first channel depends on the second of a chroma pair. Planes are never so.
  Vec2<float> luma;      ///< A factor and an offset.
  Vec2<float> outer;     ///< The factor of their chroma in the first channel and the last.
  Vec2<float> green;     ///< The factors of the same two in green.

  template <class Strip>
  SEAMLINE_INLINE void operator()(const Strip& strip) const {
    using Float = typename Strip::Float;
    const RowPair<Strip, Byte, 2> lumas(strip, from, 0, strip.y);
    typename Strip::Line chroma[2][2];
    const auto keep_first_in = [&](int line) {
      return [&chroma, line](int row, int group, const Vec2<Float>& value) {
        chroma[row][line][group] = value.x;
        chroma[row][1 - line][group] = value.y;
      };
    };
    using Pairs = Storage<Layout::chroma_pairs, Byte>;
    if (from.layout == Layout::chroma_planes) {
      read_chroma<Storage<Layout::chroma_planes, Byte>>(strip, from, strip.y, down, keep_first_in(0));
    } else if (crossed) {
      read_chroma<Pairs>(strip, from, strip.y, down, keep_first_in(1));
    } else {
      read_chroma<Pairs>(strip, from, strip.y, down, keep_first_in(0));
    }
    if (to.layout == Layout::packed3) {
      return across.looks_back ? write<3, true>(strip, lumas, chroma) : write<3, false>(strip, lumas, chroma);
    }
    return across.looks_back ? write<4, true>(strip, lumas, chroma) : write<4, false>(strip, lumas, chroma);
  }

 private:
  template <int kStep, bool kLooksBack, class Strip>
  SEAMLINE_INLINE void write(const Strip& strip, const RowPair<Strip, Byte, 2>& lumas,
                             const typename Strip::Line (&chroma)[2][2]) const {
    using Float = typename Strip::Float;
    const Widener<Strip> widened(strip, {across.before, across.after, kLooksBack});
    const Float gain = luma.x, offset = luma.y;
    const Vec2<Float> in_outer{outer.x, outer.y}, in_green{green.x, green.y};
    in_turn<2>([&](int row) {
      // The rows of the next strip down are fetched meanwhile.
      const int next = strip.y + (2 * strip.y + 4 < strip.height ? 1 : 0);
      const int luma_row = within<Edge::repeat_pixel>(2 * next + row, strip.height);
      const int chroma_row = from.chroma_shift_y == 0 ? luma_row : 2 * next - strip.y;
      const int chroma_bytes = from.layout == Layout::chroma_pairs ? 2 : 1;
      strip.template write<Byte>(to.row(0, 2 * strip.y + row), {}, [&](int group) {
        strip.expect(from.row(0, luma_row), 2, group);
        strip.expect(from.row(1, chroma_row), chroma_bytes, group);
        strip.expect(from.row(2, chroma_row), chroma_bytes, group);
        const auto codes = lumas(row, group);
        Samples<Float, 2 * kStep> cell;
        repeat<2>([&](int column) {
          const Float grey = codes[column] * gain + offset;
          const Float first = widened(chroma[row][0], group, column),
                      last = widened(chroma[row][1], group, column);
          cell[column * kStep] = first * in_outer.x + grey;
          cell[column * kStep + 1] = first * in_green.x + (last * in_green.y + grey);
          cell[column * kStep + 2] = last * in_outer.y + grey;
          if constexpr (kStep == 4) cell[column * kStep + 3] = 0.5F;
        });
        return cell;
      });
    });
  }
};

}  // namespace seamline::kernels
