// Demosaicing, by gradient-weighted interpolation of colour differences.
//
// The difference between green and the other colour of a row or column is estimated at every pixel, both
// across and down. Where green is missing, the estimates to the left, right, above and below are mixed,
// each weighted by how smooth the difference is on that side, so that none is taken across an edge. Red
// and blue then follow from green and the differences of their neighbours.
#pragma once

#include "kernels/format/picture.h"

namespace seamline::kernels {

/// Works on one phase, with channel 0 at the top left of each cell and channel 2 at the bottom right. The
/// other phases are that one upside down, with red and blue exchanged, or both.
struct Demosaic {
  static constexpr int kReach = 4;

  bool upside_down = false;
  /// Linear light is interpolated as its square root. Otherwise the noise of a bright channel would speckle
  /// the dark ones.
  bool linear = false;
  float black = 0;
  float scales[3]{};  ///< From codes above black to 0..1.

  template <class Strip>
  SEAMLINE_INLINE void operator()(const Strip& strip, const Picture& picture, int y,
                                  Pixels<Strip>& pixels) const {
    using Float = typename Strip::Float;
    // Green is found for the cell's rows and one more each way, and each step before needs more rows.
    Rows<Strip, 7> raw(strip);
    Rows<Strip, 2> across(strip);
    Rows<Strip, 5> down(strip);
    Rows<Strip, 1> rough_across(strip);
    Rows<Strip, 4> rough_down(strip);
    Rows<Strip, 1> difference(strip);

    if (picture.sample_bytes == 1) {
      develop<std::uint8_t>(strip, picture, y, raw);
    } else {
      develop<std::uint16_t>(strip, picture, y, raw);
    }

    if (linear)
      raw.fill([&](int row, int column, int group) {
        return root(greater(raw(row, column, group), Float(0.0F)));
      });

    const auto estimate = [](int row, int column, const auto& along) {
      const Float other = (along(-1) + along(1) - along(0)) * 0.5F - (along(-2) + along(2)) * 0.25F;
      return is_green(row, column) ? 0.0F - other : other;
    };
    across.fill([&](int row, int column, int group) {
      return estimate(row, column, [&](int step) { return raw(row, column + step, group); });
    });
    down.fill([&](int row, int column, int group) {
      return estimate(row, column, [&](int step) { return raw(row + step, column, group); });
    });

    // Roughness is the change of an estimate along its direction, summed over three pixels beside it.
    Rows<Strip, 2> change_across(strip);
    Rows<Strip, 4> change_down(strip);
    change_across.fill([&](int row, int column, int group) {
      return magnitude(across(row, column + 1, group) - across(row, column - 1, group));
    });
    change_down.fill([&](int row, int column, int group) {
      return magnitude(down(row + 1, column, group) - down(row - 1, column, group));
    });
    rough_across.fill([&](int row, int column, int group) {
      return change_across(row - 1, column, group) + change_across(row, column, group) +
             change_across(row + 1, column, group);
    });
    rough_down.fill([&](int row, int column, int group) {
      return change_down(row, column - 1, group) + change_down(row, column, group) +
             change_down(row, column + 1, group);
    });

    difference.fill([&](int row, int column, int group) {
      if (is_green(row, column)) return Float(0.0F);
      Float sum = 0.0F, total = 0.0F;
      repeat<4>([&](int side) {
        const int sign = side % 2 == 0 ? 1 : -1;
        Float roughness = kFlat, value = 0.0F;
        repeat<4>([&](int step) {
          const int r = side < 2 ? row : row + sign * step, c = side < 2 ? column + sign * step : column;
          roughness = roughness + (side < 2 ? rough_across(r, c, group) : rough_down(r, c, group));
          value = value + (side < 2 ? across(r, c, group) : down(r, c, group)) *
                              (0.4F - 0.1F * static_cast<float>(step));
        });
        const Float weight = 1.0F / (roughness * roughness);
        sum = sum + value * weight;
        total = total + weight;
      });
      return sum / total;
    });

    add_colours(strip, raw, difference, pixels);
  }

 private:
  static constexpr float kFlat = 1e-4F;  ///< Roughness below this decides nothing.

  static SEAMLINE_INLINE bool is_green(int row, int column) { return ((row + column) & 1) != 0; }

  /// A value for each pixel of the cell's rows 0 and 1, and of kMargin more above and below.
  template <class Strip, int kMargin>
  struct Rows {
    static constexpr int kCount = 2 + 2 * kMargin;
    const Strip& strip;
    typename Strip::Line lines[kCount][2];

    SEAMLINE_INLINE explicit Rows(const Strip& owner) : strip(owner) {}

    /// Columns 0 and 1 are the cell's own.
    SEAMLINE_INLINE typename Strip::Float operator()(int row, int column, int group) const {
      return strip.beside(lines[row + kMargin][column & 1], group, column >> 1);
    }
    template <class Value>
    SEAMLINE_INLINE void fill(const Value& value) {
      in_turn<kCount / 2>([&](int pair) {
        strip.each([&](int group) {
          repeat<4>([&](int i) {
            const int row = 2 * pair + i / 2;
            lines[row][i % 2][group] = value(i / 2 - kMargin + 2 * pair, i % 2, group);
          });
        });
      });
    }
  };

  /// `difference` is green less the recorded colour.
  template <class Strip, int kMargin>
  SEAMLINE_INLINE void add_colours(const Strip& strip, const Rows<Strip, kMargin>& raw,
                                   const Rows<Strip, 1>& difference, Pixels<Strip>& pixels) const {
    using Float = typename Strip::Float;
    strip.each([&](int group) {
      Vec3<Float> colours[2][2];
      repeat<4>([&](int i) {
        const int row = i / 2, column = i % 2;
        const Float green = raw(row, column, group) + difference(row, column, group);
        // The mean over the one, two or four nearest pixels of a colour.
        const auto colour = [&](int site) {
          const auto beside = [&](int r) {
            if (column == site) return difference(r, column, group);
            return (difference(r, column - 1, group) + difference(r, column + 1, group)) * 0.5F;
          };
          return clamped(green - (row == site ? beside(row) : (beside(row - 1) + beside(row + 1)) * 0.5F), 0,
                         1);
        };
        const Vec3<Float> own{colour(0), clamped(green, 0, 1), colour(1)};
        colours[row][column] = linear ? Vec3<Float>{own.x * own.x, own.y * own.y, own.z * own.z} : own;
      });
      repeat<4>([&](int i) {
        const int row = i / 2, column = i % 2;
        if (upside_down) {
          pixels.set_colour(row, column, group, colours[1 - row][column]);
        } else {
          pixels.set_colour(row, column, group, colours[row][column]);
        }
      });
    });
  }

  /// Clipping after the gains keeps a highlight white where only some channels are saturated.
  template <class Sample, class Strip, int kMargin>
  SEAMLINE_INLINE void develop(const Strip& strip, const Picture& picture, int y,
                               Rows<Strip, kMargin>& raw) const {
    using Float = typename Strip::Float;
    in_turn<2 + 2 * kMargin>([&](int i) {
      const int row = i - kMargin;
      const int source = within<Edge::mirror_pixel>(2 * y + (upside_down ? 1 - row : row), strip.height);
      const typename Strip::template Row<Sample, 2, Edge::mirror_pixel> codes(strip, picture.row(0, source));
      strip.each([&](int group) {
        const auto cell = codes[group];
        repeat<2>([&](int column) {
          const float scale = (row & 1) == 0 ? scales[column] : scales[1 + column];
          raw.lines[i][column][group] = lesser((cell[column] - black) * scale, Float(1.0F));
        });
      });
    });
  }
};

}  // namespace seamline::kernels
