// The tile plan: for each tile of the output, the cameras that show in it (its layers), where each is
// sampled, and with what weight. It holds for as long as the geometry does.
#pragma once

#include "kernels/camera.h"
#include "kernels/patch.h"
#include "kernels/projection.h"
#include "kernels/stitch/sharing.h"

namespace seamline::kernels {

/// A weight table's code for 1. Vignetting gains are folded in, and so stay under 8.
inline constexpr float kWeightUnit = 8192;
inline constexpr float kMostGain = 7.9F;
inline constexpr int kNone = -1;
inline constexpr int kMostCameras = 64;
/// Layer::shows, where multiband blending adds something to the layer.
inline constexpr int kShowsWithOffset = 2;
/// The code, in an offset map, that adds nothing.
inline constexpr float kNoOffset = 32768;

/// How planes are sampled without aliasing where an output sample spans several of theirs.
struct Minification {
  int level = 0;     ///< Each level halves the planes.
  float spread = 0;  ///< If above 0, four taps are averaged, this many output pixels each way.
};

struct alignas(16) Layer {
  int camera;
  int points;                    ///< Its table of exact places, or kNone if the fields give them.
  int weights;                   ///< Its table of weights, or kNone if it fills the tile alone.
  int shows;                     ///< 0 if its weights all came out as 0.
  Minification minification[2];  ///< For the first plane, and for the other two.
  Vec2<float> per_x, per_y;      ///< A step of one output pixel, in the camera's picture.
  Field fields[3];               ///< x, y, and the gain against vignetting.
  float most_gain;
  int tile;
};

struct Box {
  Vec2<float> low, high;
};

/// Holds all that a layer without a table of places samples of its camera's picture.
SEAMLINE_INLINE Box footprint(const Layer& layer) {
  const auto reach = [](const Field& field) SEAMLINE_LAMBDA {
    const Vec2<float> slopes = field.steepest();
    return (slopes.x + slopes.y) * (kTileSize / 2.0F);
  };
  const Vec2<float> middle{layer.fields[0].terms[0][0], layer.fields[1].terms[0][0]};
  const Vec2<float> half{reach(layer.fields[0]), reach(layer.fields[1])};
  return {middle - half, middle + half};
}

struct alignas(8) Tile {
  int first_layer, layer_count;
};

struct Vignetting {
  Vec2<float> centre;
  float per_square_pixel = 0;
  float terms[4]{};
  float exponent = 0;  ///< From the falloff in linear light to a gain on the signal; 0 if there is none.

  [[nodiscard]] SEAMLINE_INLINE float gain(Vec2<float> pixel) const {
    if (exponent == 0) return 1;
    const Vec2<float> offset = pixel - centre;
    const float q = dot(offset, offset) * per_square_pixel;
    return lesser(powf(greater(terms[0] + q * (terms[1] + q * (terms[2] + q * terms[3])), 1e-6F), exponent),
                  kMostGain);
  }
};

/// All that planning needs of one camera.
struct PlannedCamera {
  Camera<float> geometry;
  Region region;
  Matte matte;
  int width = 0, height = 0;  ///< Of its picture.
  Vignetting vignetting;
  /// The camera sees nothing of a tile whose nodes all have a lower cosine with its axis.
  float least_cosine = -2;
  /// Samples per pixel of the picture: for the first plane, and for the other two.
  Vec2<float> density[2];
  int top_level = 0;
  float health = 1;  ///< At 0 it shows only where no healthy camera can.
};

/// The cameras, and how they share the sphere. None of it depends on the output.
struct Rig {
  const PlannedCamera* cameras = nullptr;
  int camera_count = 0;
  Masks masks;
  Sharing sharing;

  template <class Rule, class Float>
  [[nodiscard]] SEAMLINE_INLINE Bid<Float> bid(const PlannedCamera& camera, const Float& x,
                                               const Float& y) const {
    Bid<Float> own;
    own.standing = standing(camera.region, masks, x, y);
    own.health = camera.health;
    if constexpr (Rule::kReadsMattes) camera.matte.sample(x, y, own.matte);
    return own;
  }
};

struct PlanTotals {
  int layers = 0, point_tables = 0, weight_tables = 0;
  unsigned levels[2]{};  ///< A bit for each level in use, as Layer::minification.
};

struct Plan {
  View<float> view;
  Rig rig;
  /// The output's second and third components are sampled once per 2x2 cell, at this place in it.
  int subsampled = 0;
  Vec2<float> cell_origin;

  int fine = 0;  ///< A tile's nodes are at most a few degrees apart.
  int tiles_across = 0;
  Tile* tiles = nullptr;
  Layer* layers = nullptr;
  float* points = nullptr;  ///< Each table has all x, all y, then all vignetting gains.
  std::uint16_t* weights = nullptr;

  [[nodiscard]] SEAMLINE_INLINE float* point_table(const Layer& layer, int part) const {
    return points + (static_cast<std::ptrdiff_t>(layer.points) * 3 + part) * kTableEntries;
  }
  [[nodiscard]] SEAMLINE_INLINE std::uint16_t* weight_table(const Layer& layer) const {
    return weights + static_cast<std::ptrdiff_t>(layer.weights) * kTableEntries;
  }

  /// Where a grid's entries start in a table.
  template <class Grid>
  static constexpr int kFirstEntry = Grid::kSide == kTileSize ? 0 : kTilePixels;

  template <class Grid>
  [[nodiscard]] SEAMLINE_INLINE Places places(const Grid& /*grid*/, const Layer& layer) const {
    return {layer.fields, layer.points == kNone ? nullptr : point_table(layer, 0) + kFirstEntry<Grid>,
            (Grid::kSide == kTileSize ? Vec2<float>{} : cell_origin) - Vec2<float>{kTileMiddle, kTileMiddle}};
  }
};

}  // namespace seamline::kernels
