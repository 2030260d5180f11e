// Where an overlay lies, and its filtered colour there.
#pragma once

#include "kernels/compose/reading.h"
#include "kernels/lane.h"
#include "kernels/projection.h"

namespace seamline::kernels {

/// The inverse of view_direction(), for any view but a cube's. False where the view has no answer.
SEAMLINE_INLINE bool view_pixel(const View<float>& view, const Vec3<float>& direction, Vec2<float>& pixel) {
  if (view.projection == Projection::equirect) {
    pixel = equirect_pixel(view, direction);
    return true;
  }
  const Vec3<float> ray = transposed(view.rig_from_view) * direction;
  Vec2<float> point{ray.x, ray.y};
  if (view.projection == Projection::cylindrical) {
    point = {atan2f(ray.x, ray.z), ray.y / root(ray.x * ray.x + ray.z * ray.z + 1e-12F)};
  } else if (view.projection == Projection::fisheye) {
    const float sine = root(dot(point, point) + 1e-20F);
    point = point * (atan2f(sine, ray.z) / sine);
  } else {
    const float eye = view.projection == Projection::stereographic ? 1 : view.curvature;
    if (ray.z + eye < 1e-4F) return false;
    point = point * ((1 + eye) / (ray.z + eye));
  }
  pixel = {point.x / view.scale.x + static_cast<float>(view.width - 1) / 2,
           point.y / view.scale.y + view.rise_pixels + static_cast<float>(view.height - 1) / 2};
  return true;
}

/// A point of the output.
struct Spot {
  Vec2<float> pixel;
  Vec3<float> direction;  ///< In the panorama's frame.
};

/// The flat surface on which an overlay lies.
enum class Surface {
  tangent,   ///< A plane that touches the sphere.
  panorama,  ///< Longitude and latitude.
  output,    ///< The output's pixels.
  frame,     ///< Those of another view.
};

/// Premultiplied, from 0 to 1.
struct Paint {
  float channels[4]{};
  float peak = 0;  ///< The highest alpha among the texels that it came from.
};

/// Premultiplied texels, followed by those of each smaller level. Halved sizes round up.
struct Pyramid {
  const Texel* texels = nullptr;
  int width = 0, height = 0;
  bool wraps = false;  ///< From its right edge to its left. Other edges clamp.
  bool operator==(const Pyramid&) const = default;

  /// The mean over the parallelogram with these sides. `at` counts texels from the top left corner.
  [[nodiscard]] SEAMLINE_INLINE Paint filter(Vec2<float> at, Vec2<float> across, Vec2<float> down) const {
    constexpr float kMostAlongShort = 2.8F;
    constexpr float kMostAlongLong = 8;
    Pyramid level = *this;
    float scale = 1;
    const Vec2<float> spans{length(across), length(down)};
    const float excess =
        greater(lesser(spans.x, spans.y) / kMostAlongShort, greater(spans.x, spans.y) / kMostAlongLong);
    while (excess * scale > 1 && (level.width > 1 || level.height > 1)) {
      level.texels += static_cast<std::ptrdiff_t>(level.width) * level.height;
      level.width = (level.width + 1) / 2;
      level.height = (level.height + 1) / 2;
      scale /= 2;
    }
    // One bilinear tap spans a texel, so the taps spread over the rest, and fall together at 1:1.
    const auto spread = [&](Vec2<float>& side, float span) SEAMLINE_LAMBDA {
      const float texels_spanned = lesser(span * scale, kMostAlongLong);
      const float taps = ceilf(greater(texels_spanned - 0.02F, 1));
      side = side * (taps > 1 ? (texels_spanned - 1) / ((taps - 1) * span) : 0);
      return static_cast<int>(taps);
    };
    const int columns = spread(across, spans.x);
    const int rows = spread(down, spans.y);
    const Vec2<float> first = at * scale - Vec2<float>{0.5F, 0.5F} -
                              across * (static_cast<float>(columns - 1) / 2) -
                              down * (static_cast<float>(rows - 1) / 2);
    const float weight = 1 / (kTexelUnit * static_cast<float>(columns * rows));
    Paint paint;
    for (int y = 0; y < rows; ++y) {
      for (int x = 0; x < columns; ++x)
        level.add_tap(first + across * static_cast<float>(x) + down * static_cast<float>(y), weight, paint);
    }
    paint.peak /= kTexelUnit;
    return paint;
  }

 private:
  static SEAMLINE_INLINE int within(int index, int count) {
    return index < 0 ? 0 : index < count ? index : count - 1;
  }

  SEAMLINE_INLINE void add_tap(Vec2<float> at, float weight, Paint& paint) const {
    const Vec2<float> corner{floorf(at.x), floorf(at.y)};
    const Vec2<float> past = at - corner;
    SEAMLINE_UNROLL_SOME
    for (int i = 0; i < 4; ++i) {
      int x = static_cast<int>(corner.x) + i % 2;
      if (wraps) x += x < 0 ? width : x < width ? 0 : -width;
      const std::ptrdiff_t y = within(static_cast<int>(corner.y) + i / 2, height);
      const Texel texel = texels[y * width + within(x, width)];
      const float share = weight * (i % 2 == 0 ? 1 - past.x : past.x) * (i < 2 ? 1 - past.y : past.y);
      SEAMLINE_UNROLL_SOME
      for (int c = 0; c < 4; ++c) paint.channels[c] += share * static_cast<float>(texel.codes[c]);
      paint.peak = greater(paint.peak, texel.codes[3]);
    }
  }
};

struct PlacedOverlay {
  Pyramid picture;
  float opacity = 1;
  Surface surface = Surface::tangent;
  /// Of a tangent plane, the frame whose z axis it crosses. Otherwise only z is set, to the middle's
  /// direction.
  Mat3<float> own_from_panorama;
  Vec2<float> middle;  ///< On the surface, as are the next two.
  Vec2<float> extent;  ///< Half the size of the upright box around it.
  float period = 0;    ///< After which x repeats; 0 if it does not.
  Vec2<float> axis;    ///< Along the picture's rows, as long as the texels in a unit of the surface.
  float cone = 0;      ///< On a frame: no part is further than this angle from the middle.
  bool reaches_zenith = false, reaches_nadir = false;  ///< That edge is a point, and is not softened.
  bool operator==(const PlacedOverlay&) const = default;

  /// False only if nothing within an angle of the spot, and within some pixels of it, shows the overlay.
  [[nodiscard]] SEAMLINE_INLINE bool is_near(const Spot& spot, float angle, float pixels) const {
    const Vec3<float> ray = own_from_panorama * spot.direction;
    if (surface == Surface::tangent) {
      return fabsf(ray.x) - ray.z * extent.x < angle * root(1 + extent.x * extent.x) &&
             fabsf(ray.y) - ray.z * extent.y < angle * root(1 + extent.y * extent.y);
    }
    if (surface == Surface::frame) return acosf(clamped(ray.z, -1, 1)) < cone + angle;
    Vec2<float> point = spot.pixel;
    Vec2<float> margin{pixels, pixels};
    if (surface == Surface::panorama) {
      point = bearing(spot.direction);
      margin = {angle / greater(cosf(lesser(fabsf(point.y) + angle, 2)), 1e-6F), angle};
    }
    point = nearest(point - middle);
    return fabsf(point.x) < extent.x + margin.x && fabsf(point.y) < extent.y + margin.y;
  }

  /// For the sample at spots[0]. The other two lie to its side and below it, `steps` of a sample away.
  [[nodiscard]] SEAMLINE_INLINE Paint paint(const View<float>& frame, const Spot (&spots)[3],
                                            Vec2<float> steps) const {
    Vec2<float> points[3];
    SEAMLINE_UNROLL_SOME
    for (int i = 0; i < 3; ++i) {
      if (!locate(frame, spots[i], points[i])) return {};
    }
    const Vec2<float> at = in_texels(points[0] - middle);
    const Vec2<float> across = in_texels(points[1] - points[0]) * (1 / steps.x);
    const Vec2<float> down = in_texels(points[2] - points[0]) * (1 / steps.y);
    const Vec2<float> half{static_cast<float>(picture.width) / 2, static_cast<float>(picture.height) / 2};
    // Of a sample's width, the part that lies before an edge so many texels on.
    const auto before = [](float texels, float dx, float dy) SEAMLINE_LAMBDA {
      return clamped(0.5F + texels / root(dx * dx + dy * dy + 1e-20F), 0, 1);
    };
    const float wide =
        picture.wraps ? 1
                      : before(half.x - at.x, across.x, down.x) + before(half.x + at.x, across.x, down.x) - 1;
    const float high = (reaches_nadir ? 1 : before(half.y - at.y, across.y, down.y)) +
                       (reaches_zenith ? 1 : before(half.y + at.y, across.y, down.y)) - 1;
    if (!(wide > 0 && high > 0)) return {};
    Paint paint = picture.filter(at + half, across, down);
    SEAMLINE_UNROLL_SOME
    for (float& channel : paint.channels) channel *= wide * high * opacity;
    return paint;
  }

  /// A step on the surface, along the picture's rows and columns.
  [[nodiscard]] SEAMLINE_INLINE Vec2<float> in_texels(Vec2<float> offset) const {
    offset = nearest(offset);
    return {dot(offset, axis), offset.y * axis.x - offset.x * axis.y};
  }

  /// Finds the spot on the surface.
  SEAMLINE_INLINE bool locate(const View<float>& frame, const Spot& spot, Vec2<float>& point) const {
    if (surface == Surface::frame) return view_pixel(frame, spot.direction, point);
    if (surface != Surface::tangent) {
      point = surface == Surface::panorama ? bearing(spot.direction) : spot.pixel;
      return true;
    }
    const Vec3<float> ray = own_from_panorama * spot.direction;
    point = {ray.x / ray.z, ray.y / ray.z};
    return ray.z > 1e-4F;
  }

 private:
  static SEAMLINE_INLINE Vec2<float> bearing(const Vec3<float>& ray) {
    return {atan2f(ray.x, ray.z), atan2f(ray.y, root(ray.x * ray.x + ray.z * ray.z))};
  }

  [[nodiscard]] SEAMLINE_INLINE Vec2<float> nearest(Vec2<float> offset) const {
    if (period > 0) offset.x -= period * floorf(offset.x / period + 0.5F);
    return offset;
  }
};

}  // namespace seamline::kernels
