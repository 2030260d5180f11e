// The reader: from any layout to floats that hold the stored codes.
#pragma once

#include "kernels/format/picture.h"

namespace seamline::kernels {

/// A cell's two rows or columns take these shares from the chroma before and after its own.
struct ChromaShares {
  float before = 0, after = 0;
};

template <class Strip, class Store>
struct LumaRow {
  static constexpr bool kPacked = Store::kLayout >= Layout::uyvy;
  typename Strip::template Row<typename Store::Sample, kPacked ? 4 : 2,
                               kPacked ? Edge::repeat_cell : Edge::repeat_pixel>
      row;

  SEAMLINE_INLINE LumaRow(const Strip& strip, const Picture& picture, int y)
      : row(strip, picture.row(0, y)) {}

  SEAMLINE_INLINE Vec2<typename Strip::Float> operator[](int group) const {
    constexpr int kFirst = Store::kLayout == Layout::uyvy ? 1 : 0;
    const auto cell = row[group];
    return {cell[kFirst], cell[kFirst + (kPacked ? 2 : 1)]};
  }
};

template <class Strip, class Store, Layout = Store::kLayout>
struct ChromaRow {
  static constexpr bool kPacked = Store::kLayout >= Layout::uyvy;
  typename Strip::template Row<typename Store::Sample, kPacked ? 4 : 2, Edge::repeat_cell> row;

  SEAMLINE_INLINE ChromaRow(const Strip& strip, const Picture& picture, int y)
      : row(strip, picture.row(kPacked ? 0 : 1, y)) {}

  SEAMLINE_INLINE Vec2<typename Strip::Float> operator[](int group) const {
    constexpr int kFirst = Store::kLayout == Layout::yuyv ? 1 : 0;
    const auto cell = row[group];
    return {cell[kFirst], cell[kFirst + (kPacked ? 2 : 1)]};
  }
};

template <class Strip, class Store>
struct ChromaRow<Strip, Store, Layout::chroma_planes> {
  typename Strip::template Row<typename Store::Sample, 1, Edge::repeat_cell> u, v;

  SEAMLINE_INLINE ChromaRow(const Strip& strip, const Picture& picture, int y)
      : u(strip, picture.row(1, y)), v(strip, picture.row(2, y)) {}

  SEAMLINE_INLINE Vec2<typename Strip::Float> operator[](int group) const {
    return {u[group][0], v[group][0]};
  }
};

/// Reads cell row `y`, with chroma for each of its two rows of pixels. `luma(row, column)` and
/// `chroma(row, channel)` name the lines to fill.
template <class Strip, class Luma, class Chroma>
SEAMLINE_INLINE void read_subsampled(const Strip& strip, const Picture& picture, int y, ChromaShares down,
                                     const Luma& luma, const Chroma& chroma) {
  using Float = typename Strip::Float;
  const int lower = within<Edge::repeat_pixel>(2 * y + 1, strip.height);
  const auto keep_chroma = [&](int row, int group, const Vec2<Float>& value) {
    chroma(row, 0)[group] = value.x;
    chroma(row, 1)[group] = value.y;
  };
  with_subsampled_storage(picture, [&]<class Store>(Store) {
    // All rows are opened before any is used, so that a GPU has their loads in flight together.
    const LumaRow<Strip, Store> rows[2] = {{strip, picture, 2 * y}, {strip, picture, lower}};
    const ChromaRow<Strip, Store> own(strip, picture, picture.chroma_shift_y ? y : 2 * y);
    if (picture.chroma_shift_y == 0 || Store::kLayout >= Layout::uyvy) {
      const ChromaRow<Strip, Store> next(strip, picture, lower);
      strip.each([&](int group) {
        keep_chroma(0, group, own[group]);
        keep_chroma(1, group, next[group]);
      });
    } else if (down.before == 0 && down.after == 0) {
      strip.each([&](int group) { repeat<2>([&](int row) { keep_chroma(row, group, own[group]); }); });
    } else {
      const ChromaRow<Strip, Store> above(strip, picture, within<Edge::repeat_cell>(y - 1, strip.height));
      const ChromaRow<Strip, Store> below(strip, picture, within<Edge::repeat_cell>(y + 1, strip.height));
      strip.each([&](int group) {
        const Vec2<Float> middle = own[group];
        keep_chroma(0, group, middle + (above[group] - middle) * Float(down.before));
        keep_chroma(1, group, middle + (below[group] - middle) * Float(down.after));
      });
    }
    strip.each([&](int group) {
      repeat<2>([&](int row) {
        const Vec2<Float> pair = rows[row][group];
        luma(row, 0)[group] = pair.x;
        luma(row, 1)[group] = pair.y;
      });
    });
  });
}

/// Keeps infinities and NaNs from spreading through a matrix to the other channels.
template <class Float>
SEAMLINE_INLINE Float finite(const Float& value) {
  constexpr float kLimit = 1e30F;
  return choose(value * value > -1.0F, clamped(value, -kLimit, kLimit), Float(0.0F));
}

/// From the two halves of an RGB210 word. What is not covered is black.
template <class Float>
SEAMLINE_INLINE Samples<Float, 4> unpack_rgb210(const Float& low, const Float& high) {
  const Float green_low = quotient(low, 1024), upper = quotient(high, 16);
  const Float covered = quotient(high, 32768);
  const auto shown = [&](const Float& field) {
    return choose(field > 511.0F, Float(0.0F), lesser(field, Float(255.0F))) * covered;
  };
  return {shown(low - green_low * 1024.0F), shown(green_low + (high - upper * 16.0F) * 64.0F),
          shown(upper - quotient(upper, 1024) * 1024.0F), covered * 255.0F};
}

/// Reads cell row `y` of a picture that is not subsampled. Grey gets zeros for its other two channels.
template <class Strip>
SEAMLINE_INLINE void read_full(const Strip& strip, const Picture& picture, int y, Pixels<Strip>& pixels) {
  const int lower = within<Edge::repeat_pixel>(2 * y + 1, strip.height);
  with_full_storage(picture, [&]<class Store>(Store) {
    using Sample = typename Store::Sample;
    constexpr int kStep = Store::kLayout == Layout::planes    ? 1
                          : Store::kLayout == Layout::packed3 ? 3
                          : Store::kLayout == Layout::packed4 ? 4
                                                              : 2;
    using Row = typename Strip::template Row<Sample, 2 * kStep, Edge::repeat_pixel>;
    const auto read_plane = [&](int plane) {
      const Row rows[2] = {{strip, picture.row(plane, 2 * y)}, {strip, picture.row(plane, lower)}};
      repeat<2>([&](int row) {
        strip.each([&](int group) {
          const auto cell = rows[row][group];
          repeat<2>([&](int column) {
            auto& lines = pixels.at[row][column];
            if constexpr (Store::kLayout == Layout::rgb210) {
              const auto fields = unpack_rgb210(cell[2 * column], cell[2 * column + 1]);
              repeat<4>([&](int i) { lines[i][group] = fields[i]; });
            } else if constexpr (std::is_same_v<Sample, float>) {
              lines[plane][group] = finite(cell[column]);
            } else {
              repeat<kStep>([&](int i) { lines[plane + i][group] = cell[column * kStep + i]; });
            }
          });
        });
      });
    };
    if constexpr (Store::kLayout == Layout::planes) {
      repeat<4>([&](int plane) {
        if (plane < picture.channels) {
          read_plane(plane);
        } else if (plane < 3) {
          strip.each(
              [&](int group) { repeat<4>([&](int i) { pixels.at[i / 2][i % 2][plane][group] = 0.0F; }); });
        }
      });
    } else {
      read_plane(0);
    }
  });
}

/// Reads any picture, and interpolates its chroma.
struct PictureReader {
  static constexpr int kCellsPerThread = 2;
  Picture picture;
  ChromaShares across, down;

  template <class Strip>
  SEAMLINE_INLINE void operator()(const Strip& strip, int y, Pixels<Strip>& pixels) const {
    using Float = typename Strip::Float;
    if (!picture.subsampled()) return read_full(strip, picture, y, pixels);

    typename Strip::Line chroma[2][2];
    read_subsampled(
        strip, picture, y, down, [&](int row, int column) -> auto& { return pixels.at[row][column][0]; },
        [&](int row, int channel) -> auto& { return chroma[row][channel]; });
    strip.each([&](int group) {
      repeat<4>([&](int i) {
        const auto& line = chroma[i / 2][i % 2];
        auto& cell = pixels.at[i / 2];
        const Float own = line[group];
        cell[0][1 + i % 2][group] =
            across.before == 0 ? own : mixed<Float>(own, line.beside(group, -1), across.before);
        cell[1][1 + i % 2][group] = mixed<Float>(own, line.beside(group, 1), across.after);
      });
    });
  }
};

}  // namespace seamline::kernels
