// The depth formats. Between reader and writer, depth is in millimetres and negative where invalid.
//
// The folded format stores m / 256 as luma. Its chroma is two triangle waves of m with a period of 512, a
// quarter of a period apart: both are continuous, which suits a codec, and one is always on a slope.
#pragma once

#include <limits>

#include "kernels/format/read.h"
#include "kernels/format/write.h"

namespace seamline::kernels {

inline constexpr float kInvalidDepth = -1;
inline constexpr float kInvalidLuma = 255;
inline constexpr float kMaxFoldedDepth = 65279;
inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

template <class Float>
SEAMLINE_INLINE Float folded(const Float& whole) {
  const Float phase = whole - quotient(whole, 512) * 512.0F;
  return lesser(phase, 511.0F - phase);
}

template <class Float>
SEAMLINE_INLINE Float unfolded(const Float& luma, const Float& u, const Float& v) {
  const Float u_swing = magnitude(u - 127.5F), v_swing = magnitude(v - 127.5F);
  const Float phase = choose(u_swing < v_swing, choose(v < 128.0F, u, 511.0F - u),
                             choose(u < 128.0F, 511.0F - v, v) + 128.0F);
  const Float lowest = luma * 256.0F;
  const Float depth = phase + nearest_whole((lowest + 127.5F - phase) * (1.0F / 512)) * 512.0F;
  // On a smooth surface the swings add up to 128, and the chroma can then correct a luma that a codec has
  // moved. At a step in depth it is a mixture, and the luma is trusted instead.
  const Float bounded = lesser(greater(depth, lowest), lowest + 255.0F);
  const Float best = choose(magnitude(u_swing + v_swing - 128.0F) < 16.0F, depth, bounded);
  return choose(luma < kInvalidLuma, clamped(best, 0, kMaxFoldedDepth), Float(kInvalidDepth));
}

/// Fills channel 0.
template <class Strip>
SEAMLINE_INLINE void read_depth(const Strip& strip, const Picture& picture, int y, Pixels<Strip>& pixels) {
  using Float = typename Strip::Float;
  const auto read = [&]<class Sample>(Sample, const auto& millimetres) {
    const RowPair<Strip, Sample, 2> rows(strip, picture, 0, y);
    in_turn<2>([&](int row) {
      strip.each([&](int group) {
        repeat<2>([&](int column) {
          pixels.at[row][column][0][group] = millimetres(rows(row, group)[column], group);
        });
      });
    });
  };
  if (picture.sample_bytes == 4) {
    read(float{}, [](const Float& metres, int) {
      return choose(magnitude(metres) < kInfinity, metres * 1000.0F, Float(kInvalidDepth));
    });
  } else if (picture.sample_bytes == 2) {
    read(std::uint16_t{},
         [](const Float& code, int) { return choose(code > 0.0F, code, Float(kInvalidDepth)); });
  } else {
    const ChromaRow<Strip, Storage<Layout::chroma_planes, std::uint8_t>> chroma(strip, picture, y);
    read(std::uint8_t{},
         [&](const Float& luma, int group) { return unfolded(luma, chroma[group].x, chroma[group].y); });
  }
}

/// As grey from 0 to 1: half-way at 2 m, and black where it is invalid.
template <class Strip>
SEAMLINE_INLINE void show_depth(const Strip& strip, const Picture& picture, int y, Pixels<Strip>& pixels) {
  using Float = typename Strip::Float;
  constexpr float kMidGrey = 2000;
  read_depth(strip, picture, y, pixels);
  in_turn<4>([&](int i) {
    strip.each([&](int group) {
      const Float depth = pixels.at[i / 2][i % 2][0][group];
      const Float grey = choose(depth < 0.0F, Float(0.0F), kMidGrey / (depth + kMidGrey));
      pixels.set_colour(i / 2, i % 2, group, {grey, grey, grey});
    });
  });
}

struct ConvertDepth : StripKernel {
  static constexpr int kCellsPerThread = 2;
  static constexpr bool kNeedsEdges = true;
  Picture from, to;

  template <class Strip>
  SEAMLINE_INLINE void operator()(const Strip& strip) const {
    using Float = typename Strip::Float;
    Pixels<Strip> pixels;
    read_depth(strip, from, strip.y, pixels);

    const auto write = [&]<class Sample>(Sample, float invalid, const auto& code) {
      in_turn<2>([&](int row) {
        strip.template write<Sample>(to.row(0, 2 * strip.y + row), to.codes, [&](int group) {
          Samples<Float, 2> cell;
          repeat<2>([&](int column) {
            const Float depth = pixels.at[row][column][0][group];
            cell[column] = choose(depth < 0.0F, Float(invalid), code(depth));
          });
          return cell;
        });
      });
    };
    if (to.sample_bytes == 4)
      return write(float{}, kInfinity, [](const Float& depth) { return depth / 1000.0F; });
    if (to.sample_bytes == 2)
      return write(std::uint16_t{}, 0, [](const Float& depth) { return lesser(depth, Float(65535.0F)); });

    const auto whole = [](const Float& depth) { return nearest_whole(clamped(depth, 0, kMaxFoldedDepth)); };
    write(std::uint8_t{}, kInvalidLuma, [&](const Float& depth) { return quotient(whole(depth), 256); });
    in_turn<2>([&](int channel) {
      strip.template write<std::uint8_t>(to.row(1 + channel, strip.y), to.codes, [&](int group) {
        Float sum = 0.0F, count = 0.0F;
        repeat<4>([&](int i) {
          const Float depth = pixels.at[i / 2][i % 2][0][group];
          const Float valid = choose(depth < 0.0F, Float(0.0F), Float(1.0F));
          sum = sum + folded(whole(depth) + (channel == 0 ? 0.0F : 384.0F)) * valid;
          count = count + valid;
        });
        // The addition sends halves up, and moves nothing else.
        return Samples<Float, 1>{sum / greater(count, Float(1.0F)) + 0.01F};
      });
    });
  }
};

}  // namespace seamline::kernels
