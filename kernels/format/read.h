// The reader: from any layout to floats that hold the stored codes.
#pragma once

#include "kernels/format/picture.h"

namespace seamline::kernels {

/// A cell's two rows or columns take these shares from the chroma before and after its own.
struct ChromaShares {
  float before = 0, after = 0;
  bool looks_back = before != 0;  ///< Testing a flag takes no turn on the vector units.
};

SEAMLINE_INLINE int lower_row(int y, int height) {
  return 2 * y + 1 < height ? 2 * y + 1 : 2 * y;
}

/// The two rows of cell row `y`. Rows are opened before any is used, so that a GPU has their loads in
/// flight together.
template <class Strip, class Sample, int kCount, Edge kEdge = Edge::repeat_pixel>
struct RowPair {
  typename Strip::template Row<Sample, kCount, kEdge> rows[2];

  SEAMLINE_INLINE RowPair(const Strip& strip, const Picture& picture, int plane, int y)
      : rows{{strip, picture.row(plane, 2 * y)}, {strip, picture.row(plane, lower_row(y, strip.height))}} {}

  SEAMLINE_INLINE auto operator()(int row, int group) const { return rows[row][group]; }
};

template <class Strip, class Store, Layout = Store::kLayout>
struct ChromaRow {
  typename Strip::template Row<typename Store::Sample, 2, Edge::repeat_cell> pairs;

  SEAMLINE_INLINE ChromaRow(const Strip& strip, const Picture& picture, int y)
      : pairs(strip, picture.row(1, y)) {}

  SEAMLINE_INLINE Vec2<typename Strip::Float> operator[](int group) const {
    const auto cell = pairs[group];
    return {cell[0], cell[1]};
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

/// Calls keep(row, group, chroma) for both rows of pixels in cell row `y`.
template <class Store, class Strip, class Keep>
SEAMLINE_INLINE void read_chroma(const Strip& strip, const Picture& picture, int y, ChromaShares down,
                                 const Keep& keep) {
  using Float = typename Strip::Float;
  using Row = ChromaRow<Strip, Store>;
  const Row own(strip, picture, picture.chroma_shift_y ? y : 2 * y);
  if (picture.chroma_shift_y == 0) {
    const Row next(strip, picture, lower_row(y, strip.height));
    strip.each([&](int group) {
      keep(0, group, own[group]);
      keep(1, group, next[group]);
    });
  } else if (down.before == 0 && down.after == 0) {
    strip.each([&](int group) {
      const Vec2<Float> middle = own[group];
      repeat<2>([&](int row) { keep(row, group, middle); });
    });
  } else {
    const Row above(strip, picture, y > 0 ? y - 1 : y);
    const Row below(strip, picture, 2 * y + 2 < strip.height ? y + 1 : y);
    const Mix<Float> upper(down.before), lower(down.after);
    strip.each([&](int group) {
      const Vec2<Float> middle = own[group];
      keep(0, group, upper(middle, above[group]));
      keep(1, group, lower(middle, below[group]));
    });
  }
}

/// Reads cell row `y`, with chroma for each of its two rows of pixels. `luma(row, column)` and
/// `chroma(row, channel)` name the lines to fill.
template <class Strip, class Luma, class Chroma>
SEAMLINE_INLINE void read_subsampled(const Strip& strip, const Picture& picture, int y, ChromaShares down,
                                     const Luma& luma, const Chroma& chroma) {
  with_subsampled_storage(picture, [&]<class Store>(Store) {
    constexpr bool kPacked = Store::kLayout >= Layout::uyvy;
    const RowPair<Strip, typename Store::Sample, kPacked ? 4 : 2,
                  kPacked ? Edge::repeat_cell : Edge::repeat_pixel>
        rows(strip, picture, 0, y);
    if constexpr (!kPacked) {
      read_chroma<Store>(strip, picture, y, down, [&](int row, int group, const auto& value) {
        chroma(row, 0)[group] = value.x;
        chroma(row, 1)[group] = value.y;
      });
    }
    in_turn<2>([&](int row) {
      strip.each([&](int group) {
        const auto cell = rows(row, group);
        repeat<2>([&](int i) {
          constexpr int kFirst = Store::kLayout == Layout::uyvy ? 1 : 0;
          luma(row, i)[group] = cell[kPacked ? 2 * i + kFirst : i];
          if constexpr (kPacked) chroma(row, i)[group] = cell[2 * i + 1 - kFirst];
        });
      });
    });
  });
}

/// Gives the chroma of either column of a cell.
template <class Strip>
struct Widener {
  const Strip& strip;
  Mix<typename Strip::Float> left, right;
  bool looks_back;

  SEAMLINE_INLINE Widener(const Strip& owner, ChromaShares across)
      : strip(owner), left(across.before), right(across.after), looks_back(across.looks_back) {}

  SEAMLINE_INLINE typename Strip::Float operator()(const typename Strip::Line& chroma, int group,
                                                   int column) const {
    if (column == 1) return right(chroma[group], strip.beside(chroma, group, 1));
    return looks_back ? left(chroma[group], strip.beside(chroma, group, -1)) : chroma[group];
  }
};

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

/// Reads any grey, RGB or YUV picture, and interpolates its chroma.
struct PictureReader {
  Picture picture;
  ChromaShares across, down;
  /// Floats are held within this and NaN is 0, or they would spread through a matrix to other channels.
  float limit = 0;

  /// Reads cell row `y`. Grey gets zeros for its other two channels.
  template <class Strip>
  SEAMLINE_INLINE void operator()(const Strip& strip, int y, Pixels<Strip>& pixels) const {
    if (!picture.subsampled()) {
      return with_full_storage(picture, [&]<class Store>(Store) {
        if constexpr (Store::kLayout == Layout::planes) {
          read_planes<typename Store::Sample>(strip, y, pixels);
        } else {
          read_packed<Store>(strip, y, pixels);
        }
      });
    }
    typename Strip::Line chroma[2][2];
    read_subsampled(
        strip, picture, y, down, [&](int row, int column) -> auto& { return pixels.at[row][column][0]; },
        [&](int row, int channel) -> auto& { return chroma[row][channel]; });
    const auto widen = [&](bool looks_back) {
      const Widener<Strip> widened(strip, {across.before, across.after, looks_back});
      in_turn<4>([&](int i) {
        strip.each([&](int group) {
          repeat<2>([&](int column) {
            pixels.at[i / 2][column][1 + i % 2][group] = widened(chroma[i / 2][i % 2], group, column);
          });
        });
      });
    };
    across.looks_back ? widen(true) : widen(false);
  }

 private:
  template <class Sample, class Strip>
  SEAMLINE_INLINE void read_planes(const Strip& strip, int y, Pixels<Strip>& pixels) const {
    using Float = typename Strip::Float;
    using Rows = RowPair<Strip, Sample, 2>;
    const auto take = [&](const Rows& rows, int channel) {
      in_turn<2>([&](int row) {
        strip.each([&](int group) {
          const auto cell = rows(row, group);
          repeat<2>([&](int column) {
            Float value = cell[column];
            if constexpr (std::is_same_v<Sample, float>) {
              value = choose(value * value > -1.0F, clamped(value, -limit, limit), Float(0.0F));
            }
            pixels.at[row][column][channel][group] = value;
          });
        });
      });
    };
    const Rows first(strip, picture, 0, y);
    if (picture.channels == 1) {
      in_turn<8>([&](int i) {
        strip.each([&](int group) { pixels.at[i / 4][i / 2 % 2][1 + i % 2][group] = 0.0F; });
      });
    } else {
      const Rows others[2] = {{strip, picture, 1, y}, {strip, picture, 2, y}};
      in_turn<2>([&](int i) { take(others[i], 1 + i); });
    }
    take(first, 0);
    if constexpr (std::is_same_v<Sample, float>) {
      if (picture.channels == 4) take(Rows(strip, picture, 3, y), 3);
    }
  }

  template <class Store, class Strip>
  SEAMLINE_INLINE void read_packed(const Strip& strip, int y, Pixels<Strip>& pixels) const {
    constexpr int kStep = Store::kLayout == Layout::packed3 ? 3 : Store::kLayout == Layout::packed4 ? 4 : 2;
    const RowPair<Strip, typename Store::Sample, 2 * kStep> rows(strip, picture, 0, y);
    in_turn<2>([&](int row) {
      strip.each([&](int group) {
        const auto cell = rows(row, group);
        repeat<2>([&](int column) {
          auto& lines = pixels.at[row][column];
          if constexpr (Store::kLayout == Layout::rgb210) {
            const auto fields = unpack_rgb210(cell[2 * column], cell[2 * column + 1]);
            repeat<4>([&](int i) { lines[i][group] = fields[i]; });
          } else {
            repeat<kStep>([&](int i) { lines[i][group] = cell[column * kStep + i]; });
          }
        });
      });
    });
  }
};

}  // namespace seamline::kernels
