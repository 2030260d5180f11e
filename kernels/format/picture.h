// A picture as the conversion kernels see it, and its pixels once they are read.
#pragma once

#include <cstddef>
#include <type_traits>

#include "kernels/format/strip.h"
#include "kernels/vector.h"

namespace seamline::kernels {

/// Formats that differ only in the order of their components share a layout. Channels are numbered as
/// they are stored, and the order is folded into the matrix.
enum class Layout {
  planes,  ///< One, three or four, all of full size.
  packed3,
  packed4,
  rgb210,
  chroma_planes,  ///< This and those below have half as many chroma samples as pixels across.
  chroma_pairs,
  uyvy,
  yuyv,
};

struct Picture {
  std::uint8_t* planes[4]{};
  int strides[4]{};
  Layout layout = Layout::planes;
  int channels = 0;  ///< One for grey, four with alpha.
  int sample_bytes = 1;
  int chroma_shift_y = 0;
  Codes codes;

  [[nodiscard]] SEAMLINE_INLINE bool subsampled() const { return layout >= Layout::chroma_planes; }
  [[nodiscard]] SEAMLINE_INLINE std::uint8_t* row(int plane, int y) const {
    return planes[plane] + static_cast<std::ptrdiff_t>(y) * strides[plane];
  }
};

/// A layout and a type of sample, known at compile time.
template <Layout kValue, class Type>
struct Storage {
  static constexpr Layout kLayout = kValue;
  using Sample = Type;
};

template <Layout kLayout, class Visit>
SEAMLINE_INLINE void with_sample(const Picture& picture, const Visit& visit) {
  if (picture.sample_bytes == 1) return visit(Storage<kLayout, std::uint8_t>{});
  if constexpr (kLayout == Layout::planes) {
    if (picture.sample_bytes == 4) return visit(Storage<kLayout, float>{});
  }
  visit(Storage<kLayout, std::uint16_t>{});
}

/// These call visit(Storage). A kernel chooses its reader and its writer as it runs, so that its size is
/// the sum of theirs and not the product.
template <class Visit>
SEAMLINE_INLINE void with_full_storage(const Picture& picture, const Visit& visit) {
  if (picture.layout == Layout::planes) return with_sample<Layout::planes>(picture, visit);
  if (picture.layout == Layout::packed3) return with_sample<Layout::packed3>(picture, visit);
  if (picture.layout == Layout::packed4) return with_sample<Layout::packed4>(picture, visit);
  visit(Storage<Layout::rgb210, std::uint16_t>{});
}
template <class Visit>
SEAMLINE_INLINE void with_subsampled_storage(const Picture& picture, const Visit& visit) {
  if (picture.layout == Layout::chroma_planes) return with_sample<Layout::chroma_planes>(picture, visit);
  if (picture.layout == Layout::chroma_pairs) return with_sample<Layout::chroma_pairs>(picture, visit);
  if (picture.layout == Layout::uyvy) return visit(Storage<Layout::uyvy, std::uint8_t>{});
  visit(Storage<Layout::yuyv, std::uint8_t>{});
}

/// A strip at full resolution.
template <class Strip>
struct Pixels {
  using Float = typename Strip::Float;
  typename Strip::Line at[2][2][4];  ///< By row and column of the cell, then channel.

  SEAMLINE_INLINE Vec3<Float> colour(int row, int column, int group) const {
    const auto& lines = at[row][column];
    return {lines[0][group], lines[1][group], lines[2][group]};
  }
  SEAMLINE_INLINE void set_colour(int row, int column, int group, const Vec3<Float>& value) {
    auto& lines = at[row][column];
    lines[0][group] = value.x;
    lines[1][group] = value.y;
    lines[2][group] = value.z;
  }
};

/// A strip as 4:2:2 stores it. For 4:2:0 the writer takes only the first row's chroma.
template <class Strip>
struct Subsamples {
  typename Strip::Line luma[2][2];    ///< By row and column.
  typename Strip::Line chroma[2][2];  ///< By row and channel.
};

struct Affine {
  float rows[3][4]{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};  ///< Three factors and an offset.

  template <class Float>
  SEAMLINE_INLINE Float channel(int i, const Vec3<Float>& value) const {
    return value.z * rows[i][2] + (value.y * rows[i][1] + (value.x * rows[i][0] + rows[i][3]));
  }
  template <class Float>
  SEAMLINE_INLINE Vec3<Float> operator()(const Vec3<Float>& value) const {
    return {channel(0, value), channel(1, value), channel(2, value)};
  }
};

/// An affine map that keeps the channels apart.
struct Scaling {
  Affine map;

  template <class Float>
  SEAMLINE_INLINE Float channel(int i, const Vec3<Float>& value) const {
    if (i == 0) return value.x * map.rows[0][0] + map.rows[0][3];
    if (i == 1) return value.y * map.rows[1][1] + map.rows[1][3];
    return value.z * map.rows[2][2] + map.rows[2][3];
  }
};

}  // namespace seamline::kernels
