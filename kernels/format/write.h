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
    in_turn<2>([&](int row) {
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
          in_turn<2>([&](int channel) {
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
  bool looks_back = before != 0;
  float second_share = second / (first + second);  ///< Of the cell's own part.
};

/// Map is Affine or Scaling.
template <class Map>
struct PictureWriter {
  Picture picture;
  Map codes_from_pixels;
  float alpha_scale = 0;  ///< Zero if the pixels have no alpha.
  ChromaWeights across, down;

  /// `above` is the chroma of the row above the strip, if down.looks_back.
  template <class Strip>
  SEAMLINE_INLINE void operator()(const Strip& strip, const Pixels<Strip>& pixels,
                                  const typename Strip::Line* above = nullptr) const {
    if (!picture.subsampled()) return write_full(strip, pixels);

    typename Strip::Line chroma[2][2];
    if (picture.chroma_shift_y == 0) {
      in_turn<2>([&](int row) { subsample(strip, pixels, row, chroma[row]); });
    } else {
      subsample_both_rows(strip, pixels, chroma[0]);
      if (above != nullptr && down.looks_back) {
        const Mix<typename Strip::Float> with_above(down.before);
        strip.each([&](int group) {
          repeat<2>([&](int i) { chroma[0][i][group] = with_above(chroma[0][i][group], above[i][group]); });
        });
      }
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
    narrow(strip, pixels.at[row][0], pixels.at[row][1], chroma);
  }

 private:
  template <class Strip>
  SEAMLINE_INLINE void subsample_both_rows(const Strip& strip, const Pixels<Strip>& pixels,
                                           typename Strip::Line (&chroma)[2]) const {
    typename Strip::Line columns[2][3];
    const Mix<typename Strip::Float> mix(down.second_share);
    in_turn<6>([&](int i) {
      strip.each([&](int group) {
        columns[i / 3][i % 3][group] =
            mix(pixels.at[0][i / 3][i % 3][group], pixels.at[1][i / 3][i % 3][group]);
      });
    });
    narrow(strip, columns[0], columns[1], chroma);
  }

  /// From the three channels of each cell's two columns to its chroma codes.
  template <class Strip, class Line>
  SEAMLINE_INLINE void narrow(const Strip& strip, const Line* first, const Line* second,
                              Line (&chroma)[2]) const {
    using Float = typename Strip::Float;
    strip.each([&](int group) {
      const auto filtered = [&](int channel) {
        const Float own = first[channel][group] * across.first + second[channel][group] * across.second;
        return across.looks_back ? own + strip.beside(second[channel], group, -1) * across.before : own;
      };
      const Vec3<Float> colour{filtered(0), filtered(1), filtered(2)};
      repeat<2>([&](int i) { chroma[i][group] = codes_from_pixels.channel(1 + i, colour); });
    });
  }

  template <class Strip>
  SEAMLINE_INLINE void write_full(const Strip& strip, const Pixels<Strip>& pixels) const {
    using Float = typename Strip::Float;
    const bool opaque = alpha_scale == 0;
    with_full_storage(picture, [&]<class Store>(Store) {
      in_turn<2>([&](int row) {
        const auto write = [&](int plane, Codes codes, const auto& samples) {
          strip.template write<typename Store::Sample>(picture.row(plane, 2 * strip.y + row), codes, samples);
        };
        const auto code = [&](int column, int channel, int group) -> Float {
          return codes_from_pixels.channel(channel, pixels.colour(row, column, group));
        };
        const auto alpha = [&](int column, int group) -> Float {
          return opaque ? Float(picture.codes.top) : pixels.at[row][column][3][group] * alpha_scale;
        };
        if constexpr (Store::kLayout == Layout::planes) {
          in_turn<3>([&](int plane) {
            if (plane >= picture.channels) return;
            write(plane, picture.codes, [&](int group) {
              return Samples<Float, 2>{code(0, plane, group), code(1, plane, group)};
            });
          });
          if constexpr (std::is_same_v<typename Store::Sample, float>) {
            if (picture.channels < 4) return;
            write(3, picture.codes, [&](int group) {
              return Samples<Float, 2>{alpha(0, group), alpha(1, group)};
            });
          }
        } else if constexpr (Store::kLayout == Layout::rgb210) {
          write(0, {.top = 65535}, [&](int group) {
            const auto word = [&](int column) {
              return pack_rgb210<Float>(
                  {code(column, 0, group), code(column, 1, group), code(column, 2, group)},
                  alpha(column, group));
            };
            const Vec2<Float> first = word(0), second = word(1);
            return Samples<Float, 4>{first.x, first.y, second.x, second.y};
          });
        } else {
          constexpr int kStep = Store::kLayout == Layout::packed3 ? 3 : 4;
          write(0, picture.codes, [&](int group) {
            Samples<Float, 2 * kStep> cell;
            repeat<2 * kStep>([&](int i) {
              cell[i] = i % kStep == 3 ? alpha(i / kStep, group) : code(i / kStep, i % kStep, group);
            });
            return cell;
          });
        }
      });
    });
  }
};

}  // namespace seamline::kernels
