// The writer: from floats that hold codes to any layout. This is the one place where they are rounded.
#pragma once

#include "kernels/format/picture.h"

namespace seamline::kernels {

/// `luma(row, column, group)` and `chroma(row, channel, group)` give the codes. 4:2:0 asks for row 0's
/// chroma only.
template <class Strip, class Luma, class Chroma>
SEAMLINE_INLINE void write_subsampled(const Strip& strip, const Picture& picture, const Luma& luma,
                                      const Chroma& chroma) {
  using Float = typename Strip::Float;
  with_subsampled_storage(picture, [&]<class Store>(Store) {
    repeat<2>([&](int row) {
      const auto write = [&](int plane, int y, const auto& samples) {
        strip.template write<typename Store::Sample>(picture.row(plane, y), picture.codes, samples);
      };
      const int y = 2 * strip.y + row;
      if constexpr (Store::kLayout == Layout::uyvy) {
        write(0, y, [&](int group) {
          return Samples<Float, 4>{chroma(row, 0, group), luma(row, 0, group), chroma(row, 1, group),
                                   luma(row, 1, group)};
        });
      } else if constexpr (Store::kLayout == Layout::yuyv) {
        write(0, y, [&](int group) {
          return Samples<Float, 4>{luma(row, 0, group), chroma(row, 0, group), luma(row, 1, group),
                                   chroma(row, 1, group)};
        });
      } else {
        write(0, y, [&](int group) { return Samples<Float, 2>{luma(row, 0, group), luma(row, 1, group)}; });
        if (row == 1 && picture.chroma_shift_y == 1) return;
        const int chroma_y = y >> picture.chroma_shift_y;
        if constexpr (Store::kLayout == Layout::chroma_pairs) {
          write(1, chroma_y, [&](int group) {
            return Samples<Float, 2>{chroma(row, 0, group), chroma(row, 1, group)};
          });
        } else {
          repeat<2>([&](int channel) {
            write(1 + channel, chroma_y,
                  [&](int group) { return Samples<Float, 1>{chroma(row, channel, group)}; });
          });
        }
      }
    });
  });
}

/// The two halves of an RGB210 word.
template <class Float>
SEAMLINE_INLINE Vec2<Float> pack_rgb210(const Vec3<Float>& colour, const Float& alpha) {
  const auto field = [](const Float& value) { return nearest_whole(clamped(value, 0, 255)); };
  const Float green = field(colour.y), green_high = quotient(green, 64);
  return {field(colour.x) + (green - green_high * 64.0F) * 1024.0F,
          green_high + field(colour.z) * 16.0F + choose(alpha > 127.5F, Float(32768.0F), Float(0.0F))};
}

/// The weights with which the pixel before a cell, and the cell's two, make its chroma.
struct ChromaWeights {
  float before = 0, first = 0.5F, second = 0.5F;
};

struct PictureWriter {
  Picture picture;
  Affine codes_from_pixels;
  float alpha_scale = 0;  ///< Zero if the pixels have no alpha.
  ChromaWeights across, down;

  /// `above` is the chroma of the row above the strip, and is needed only if down.before is not zero.
  template <class Strip>
  SEAMLINE_INLINE void operator()(const Strip& strip, const Pixels<Strip>& pixels,
                                  const typename Strip::Line (&above)[2]) const {
    if (!picture.subsampled()) return write_full(strip, pixels);

    typename Strip::Line chroma[2][2];
    repeat<2>([&](int row) { subsample(strip, pixels, row, chroma[row]); });
    if (picture.chroma_shift_y == 1) {
      strip.each([&](int group) {
        repeat<2>([&](int i) {
          auto& sum = chroma[0][i][group];
          const auto own = sum;
          sum = own * down.first + chroma[1][i][group] * down.second;
          if (down.before != 0) sum = sum + (strip.y == 0 ? own : above[i][group]) * down.before;
        });
      });
    }
    write_subsampled(
        strip, picture,
        [&](int row, int column, int group) {
          return codes_from_pixels.channel(0, pixels.colour(row, column, group));
        },
        [&](int row, int channel, int group) { return chroma[row][channel][group]; });
  }

  /// The chroma codes of one row, at half the width.
  template <class Strip>
  SEAMLINE_INLINE void subsample(const Strip& strip, const Pixels<Strip>& pixels, int row,
                                 typename Strip::Line (&chroma)[2]) const {
    using Float = typename Strip::Float;
    strip.each([&](int group) {
      const auto filtered = [&](int channel) {
        const auto& second = pixels.at[row][1][channel];
        const Float own = pixels.at[row][0][channel][group] * across.first + second[group] * across.second;
        return across.before == 0 ? own : own + second.beside(group, -1) * across.before;
      };
      const Vec3<Float> colour{filtered(0), filtered(1), filtered(2)};
      repeat<2>([&](int i) { chroma[i][group] = codes_from_pixels.channel(1 + i, colour); });
    });
  }

 private:
  template <class Strip>
  SEAMLINE_INLINE void write_full(const Strip& strip, const Pixels<Strip>& pixels) const {
    using Float = typename Strip::Float;
    with_full_storage(picture, [&]<class Store>(Store) {
      repeat<2>([&](int row) {
        const auto write = [&](int plane, Codes codes, const auto& samples) {
          strip.template write<typename Store::Sample>(picture.row(plane, 2 * strip.y + row), codes, samples);
        };
        const auto code = [&](int column, int channel, int group) -> Float {
          if (channel < 3) return codes_from_pixels.channel(channel, pixels.colour(row, column, group));
          return alpha_scale == 0 ? Float(picture.codes.top) : pixels.at[row][column][3][group] * alpha_scale;
        };
        if constexpr (Store::kLayout == Layout::planes) {
          repeat<4>([&](int plane) {
            if (plane >= picture.channels) return;
            write(plane, picture.codes, [&](int group) {
              return Samples<Float, 2>{code(0, plane, group), code(1, plane, group)};
            });
          });
        } else if constexpr (Store::kLayout == Layout::rgb210) {
          write(0, {.top = 65535}, [&](int group) {
            const auto word = [&](int column) {
              return pack_rgb210(codes_from_pixels(pixels.colour(row, column, group)),
                                 code(column, 3, group));
            };
            const Vec2<Float> first = word(0), second = word(1);
            return Samples<Float, 4>{first.x, first.y, second.x, second.y};
          });
        } else {
          constexpr int kStep = Store::kLayout == Layout::packed3 ? 3 : 4;
          write(0, picture.codes, [&](int group) {
            Samples<Float, 2 * kStep> cell;
            repeat<2 * kStep>([&](int i) { cell[i] = code(i / kStep, i % kStep, group); });
            return cell;
          });
        }
      });
    });
  }
};

}  // namespace seamline::kernels
