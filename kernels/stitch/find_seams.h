// Finds points along the seams of the rig's sphere, at which cameras can be compared.
#pragma once

#include "kernels/stitch/contest.h"

namespace seamline::kernels {

struct SeamProbe {
  struct Side {
    int camera;
    float gain;           ///< Against vignetting.
    Vec2<float> seen;     ///< The pixel in the probe's direction.
    Vec2<float> taps[2];  ///< From one tap to the next, each way; the same on the sphere for both sides.
    /// What was measured, and for which pixel.
    float values[3];
    Vec2<float> place;
  };
  Side sides[2];
  Vec3<float> direction;
  float weight;  ///< The area that it stands for, in square radians, fading away from the seam.
};

inline constexpr int kProbesAcross = 32;

/// An item is a probe, in rows of kProbesAcross.
struct ProbeKernel : ItemKernel {
  static constexpr int kBatchHeight = 8;

  SeamProbe* probes = nullptr;
  int count = 0;
};

/// Probes lie on the faces of a cube, and an item is a square block of them.
struct FindSeams : ItemKernel {
  static constexpr int kBatchWidth = 48;
  static constexpr int kBlockSide = 4;

  Rig rig;
  int face_side = 0;
  SeamProbe* probes = nullptr;
  int capacity = 0;
  int* count = nullptr;  ///< If it comes out above the capacity, make room and run it again.

  SEAMLINE_INLINE void operator()(int block_x, int block_y) const {
    const auto direction = [&](int i) SEAMLINE_LAMBDA {
      const View<float> cube{Projection::cubemap, 3 * face_side, 2 * face_side};
      const int row = block_y * kBlockSide + i / kBlockSide;
      return normalised(cube_ray(
          cube, {static_cast<float>(block_x * kBlockSide + i % kBlockSide), static_cast<float>(row)}));
    };
    // The corners come first, and in most blocks one camera has all four.
    constexpr std::uint64_t kOrder = 0xEDBA98765421FC30;
    int owner = kNone;
    bool shared = false;
    SEAMLINE_NO_UNROLL
    for (int n = 0; n < (shared ? kBlockSide * kBlockSide : 4); ++n) {
      const Vec3<float> towards = direction(static_cast<int>(kOrder >> 4 * n & 0xF));
      const Contest contest(rig, towards);
      shared |= contest.second.camera != kNone || (n > 0 && contest.first.camera != owner);
      owner = contest.first.camera;
      if (contest.second.camera != kNone) add_probe(contest, towards);
    }
  }

 private:
  static constexpr float kTapSpacing = 0.003F;

  SEAMLINE_INLINE void add_probe(const Contest& contest, const Vec3<float>& direction) const {
    const float nearest_axis = greater(greater(fabsf(direction.x), fabsf(direction.y)), fabsf(direction.z));
    const float spacing = 2 / static_cast<float>(face_side);
    // Taps must not stray past a rim.
    const float inside =
        clamped(lesser(contest.first.score, contest.second.score) / kTapSpacing - 1.5F, 0, 1);
    SeamProbe probe{.direction = direction,
                    .weight = 4 * contest.first.weight * contest.second.weight * inside * spacing * spacing *
                              nearest_axis * nearest_axis * nearest_axis};
    if (!(probe.weight > 0.01F * spacing * spacing)) return;

    const Vec3<float>& d = direction;
    const Vec3<float> across =
        normalised(fabsf(d.y) < 0.9F ? Vec3<float>{d.z, 0, -d.x} : Vec3<float>{0, d.z, -d.y});
    const Vec3<float> down = cross(d, across);
    SEAMLINE_NO_UNROLL
    for (int i = 0; i < 4; ++i) {
      const Contender& own = i < 2 ? contest.first : contest.second;
      const PlannedCamera& camera = rig.cameras[own.camera];
      Vec2<float> reached;
      if (!project(camera.geometry, normalised(d + (i % 2 == 0 ? across : down) * float{kTapSpacing}),
                   reached))
        return;
      SeamProbe::Side& side = probe.sides[i / 2];
      side.camera = own.camera;
      side.gain = camera.vignetting.gain(own.pixel);
      side.seen = own.pixel;
      side.taps[i % 2] = reached - own.pixel;
    }
    if (const int index = take(*count, 1); index < capacity) probes[index] = probe;
  }
};

}  // namespace seamline::kernels
