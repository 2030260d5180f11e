// The first step of planning: evaluates the geometry exactly at a few points of each tile, fits fields
// through them, and keeps the cameras that can have weight there.
#pragma once

#include "kernels/stitch/plan.h"

namespace seamline::kernels {

/// An item is a tile. If the totals come out above `layer_capacity`, make room and run it again.
struct ListLayers : ItemKernel {
  static constexpr int kBatchWidth = 32;
  static constexpr int kBatchHeight = 1;
  /// No pixel is farther than this from a node, or twice as far from one on its own face of a cube.
  static constexpr float kNodeReach = 11;

  struct Candidate {
    float scores[9];
    float slack;  ///< How far a pixel's score can be from that of its nearest node.
    bool claims;  ///< An include mask is near.
    bool ailing;
    MatteBits matte;

    /// Its score is above `margin` at some pixel, perhaps; or at all of them, for certain.
    [[nodiscard]] SEAMLINE_INLINE bool covers(float margin, bool all) const {
      for (const float score : scores) {
        if ((all ? score - slack > margin : score + slack > margin) != all) return !all;
      }
      return all;
    }
  };

  Plan plan;
  /// Working space beside each layer. On the stack, a GPU would set it aside for every thread it can run.
  Candidate* all_candidates = nullptr;
  PlanTotals* totals = nullptr;
  int layer_capacity = 0;
  int* tabled_layers = nullptr;  ///< Receives the layer of each table of places.

  SEAMLINE_INLINE void operator()(int tile_x, int tile_y) const {
    Probes probes;
    probes.middle = {static_cast<float>(tile_x * kTileSize) + kTileMiddle,
                     static_cast<float>(tile_y * kTileSize) + kTileMiddle};
    for (int i = 0; i < kProbes; ++i) {
      probes.defined &= view_direction(plan.view, probes.middle + probe_offset(i), probes.directions[i]);
    }
    std::uint8_t cameras[kMostCameras];
    int count = 0;
    for (int camera = 0; camera < plan.rig.camera_count; ++camera) {
      if (may_see(plan.rig.cameras[camera], probes)) cameras[count++] = camera;
    }
    const int tile = tile_y * plan.tiles_across + tile_x;
    const int first = take(totals->layers, count);
    if (first + count > layer_capacity) return;

    Layer* layers = plan.layers + first;
    Candidate* candidates = all_candidates + first;
    float sure[9];  // A score that some camera reaches all around each node.
    for (float& score : sure) score = -kFarInside;
    for (int i = 0; i < count; ++i) {
      Candidate& candidate = candidates[i];
      layers[i].camera = cameras[i];
      fit(probes, candidate, layers[i]);
      for (int n = 0; n < 9; ++n) sure[n] = greater(sure[n], candidate.scores[n] - candidate.slack);
    }
    const int owner = plan.rig.sharing.matted ? matte_owner(candidates, count) : kDefaultSeams;
    int kept = 0;
    bool filled = false;
    for (int i = 0; i < count; ++i) {
      const Candidate& candidate = candidates[i];
      bool shows = owner == kNone ? candidate.covers(0, false) : owner == i;
      for (int n = 0; n < 9 && owner == kDefaultSeams; ++n) {
        const float most = candidate.scores[n] + candidate.slack;
        shows |= most > 0 && (candidate.claims || most > sure[n] - plan.rig.sharing.feather);
      }
      if (!shows) continue;
      filled = candidate.covers(0, true) && (candidate.matte.any & kExcludedBits) == 0;
      if (kept != i) layers[kept] = layers[i];
      ++kept;
    }
    plan.tiles[tile] = {first, kept};
    const bool alone = kept == 1 && filled;
    const int first_table = alone ? 0 : take(totals->weight_tables, kept);
    for (int i = 0; i < kept; ++i) {
      Layer& layer = layers[i];
      layer.tile = tile;
      layer.shows = alone;
      layer.weights = alone ? kNone : first_table + i;
      if (layer.points != kNone) {
        layer.points = take(totals->point_tables, 1);
        tabled_layers[layer.points] = first + i;
      }
      for (int set = 0; set < 2; ++set) set_bits(totals->levels[set], 1U << layer.minification[set].level);
    }
  }

 private:
  /// Nine nodes, then four checks where a quadratic misses a cubic most.
  static constexpr int kProbes = 13;
  static constexpr float kTolerancePixels = 0.05F;

  static constexpr int kDefaultSeams = -2;

  /// The candidate that has the whole tile by its mask; kDefaultSeams if no matte has a say here; or kNone
  /// if any camera that covers it may be needed.
  [[nodiscard]] SEAMLINE_INLINE int matte_owner(const Candidate* candidates, int count) const {
    const Sharing& sharing = plan.rig.sharing;
    int owner = sharing.seamed ? kNone : kDefaultSeams;
    for (int i = 0; i < count; ++i) {
      const Candidate& candidate = candidates[i];
      const MatteBits bits = candidate.matte;
      if (!candidate.covers(0, false)) continue;
      if (!sharing.seamed) {
        if (bits.any != 0 || candidate.ailing) return kNone;
      } else if (owner == kNone && (bits.all & kMaskBits) == kMaskBits && (bits.any & kExcludedBits) == 0 &&
                 !candidate.ailing && candidate.covers(sharing.rim(), true)) {
        owner = i;
      } else if (candidate.claims || (bits.any & (kMaskBits | kIncludedBits)) != 0) {
        return kNone;
      }
    }
    return owner;
  }

  struct Probes {
    Vec2<float> middle;
    Vec3<float> directions[kProbes];
    bool defined = true;
  };

  static SEAMLINE_INLINE Vec2<float> probe_offset(int i) {
    const int row = i / 3;
    if (i < 9)
      return {static_cast<float>(i % 3 - 1) * kTileMiddle, static_cast<float>(row - 1) * kTileMiddle};
    return {i % 2 == 0 ? -9.0F : 9.0F, i < 11 ? -9.0F : 9.0F};
  }

  static SEAMLINE_INLINE bool may_see(const PlannedCamera& camera, const Probes& probes) {
    float cosine = -1;
    for (int n = 0; n < 9; ++n)
      cosine = greater(cosine, dot(camera.geometry.camera_from_rig.z, probes.directions[n]));
    return cosine >= camera.least_cosine;
  }

  SEAMLINE_INLINE void fit(const Probes& probes, Candidate& candidate, Layer& layer) const {
    const PlannedCamera& camera = plan.rig.cameras[layer.camera];
    Vec2<float> pixels[kProbes];
    float xs[9], ys[9], gains[9];
    bool smooth = probes.defined;
    float claim = -kFarInside;
    int best = 4;
    for (int i = 0; i < kProbes; ++i) {
      const bool seen = project(camera.geometry, probes.directions[i], pixels[i]);
      smooth &= seen;
      if (i >= 9) continue;
      xs[i] = pixels[i].x;
      ys[i] = pixels[i].y;
      gains[i] = camera.vignetting.gain(pixels[i]);
      const Standing<float> own = standing(camera.region, plan.rig.masks, xs[i], ys[i]);
      candidate.scores[i] = seen ? own.score : -1e30F;
      claim = greater(claim, own.claim);
    }
    for (int n = 0; n < 9; ++n) best = candidate.scores[n] > candidate.scores[best] ? n : best;

    const Field x = layer.fields[0] = Field::through(xs);
    const Field y = layer.fields[1] = Field::through(ys);
    layer.fields[2] = Field::through(gains);
    layer.per_x = {x.terms[0][1], y.terms[0][1]};
    layer.per_y = {x.terms[1][0], y.terms[1][0]};
    const float tolerance = kTolerancePixels * greater(1, lesser(length(layer.per_x), length(layer.per_y)));
    for (int i = 9; i < kProbes; ++i) {
      const Vec2<float> at = probe_offset(i);
      smooth &= length(Vec2<float>{x.row(at.y)(at.x), y.row(at.y)(at.x)} - pixels[i]) < tolerance;
    }
    layer.points = smooth ? kNone : 0;
    layer.most_gain = smooth ? 0 : kMostGain;
    for (const float gain : gains) layer.most_gain = greater(layer.most_gain, gain);

    if (smooth) {
      // Half the longest diagonal between neighbouring nodes, and a little for curvature.
      float diagonal = 0;
      for (int n = 0; n < 9; n += 2) diagonal = greater(diagonal, length(pixels[n] - pixels[4]));
      for (int n = 1; n < 9; n += 6) {
        diagonal = greater(diagonal, greater(length(pixels[n] - pixels[3]), length(pixels[n] - pixels[5])));
      }
      candidate.slack = 0.55F * diagonal * camera.region.radians_per_pixel;
      best = 4;
    } else {
      const float top_score = candidate.scores[best];
      // The nodes say nothing of what lies between them.
      candidate.slack = 2 * kFarInside;
      const Vec2<float> node = probes.middle + probe_offset(best);
      layer.per_x = step(camera, node, pixels[best], {1, 0});
      layer.per_y = step(camera, node, pixels[best], {0, 1});
      // No cone culls a camera that is stitched on a plane, so it goes where every node is a picture's
      // breadth off.
      const float breadth = length(camera.region.high - camera.region.low) * camera.region.radians_per_pixel;
      const bool far_off = plan.fine && camera.geometry.planar && top_score < -breadth;
      for (float& score : candidate.scores) score = far_off ? -1e30F : 0;
    }
    candidate.claims = claim + candidate.slack > -plan.rig.sharing.feather / 2;
    candidate.ailing = camera.health < 1;
    const Box box = footprint(layer);
    candidate.matte = smooth || camera.matte.words == nullptr ? camera.matte.bits_between(box.low, box.high)
                                                              : MatteBits{~0U, 0};
    minify(camera, pixels[best], layer);
  }

  /// The shorter of the steps forward and back, since one may cross a cube's edge or the picture's.
  [[nodiscard]] SEAMLINE_INLINE Vec2<float> step(const PlannedCamera& camera, Vec2<float> node,
                                                 Vec2<float> pixel, Vec2<float> along) const {
    Vec2<float> shortest;
    bool found = false;
    for (int side = -1; side <= 1; side += 2) {
      Vec3<float> direction;
      Vec2<float> reached;
      view_direction(plan.view, node + along * (0.25F * static_cast<float>(side)), direction);
      if (!project(camera.geometry, direction, reached)) continue;
      const Vec2<float> candidate = (reached - pixel) * 4.0F;
      if (!found || dot(candidate, candidate) < dot(shortest, shortest)) shortest = candidate;
      found = true;
    }
    return shortest;
  }

  /// Up to 1.6 samples per output sample, the filter alone is enough. Past that, four taps on the level
  /// that leaves 1.4 to 2.8 stand for a box over the output sample.
  SEAMLINE_INLINE void minify(const PlannedCamera& camera, Vec2<float> pixel, Layer& layer) const {
    const Lens<float>& lens = camera.geometry.lens;
    // Near its poles, a row of an equirectangular picture holds little detail.
    const float detail_x =
        lens.model == LensModel::equirectangular ? cosf((pixel.y - lens.centre.y) / lens.focal.y) : 1;
    for (int set = 0; set < 2; ++set) {
      const float spacing = set == 1 && plan.subsampled ? 2 : 1;
      const Vec2<float> density{camera.density[set].x * detail_x, camera.density[set].y};
      const auto span = [&](Vec2<float> per) SEAMLINE_LAMBDA {
        return length(Vec2<float>{per.x * density.x, per.y * density.y});
      };
      float samples = spacing * greater(span(layer.per_x), span(layer.per_y));
      Minification& minification = layer.minification[set];
      minification = {0, 0.25F * spacing * clamped((samples - 1.6F) * 2, 0, 1)};
      for (; samples > 2.83F && minification.level < camera.top_level; samples /= 2) ++minification.level;
    }
  }
};

}  // namespace seamline::kernels
