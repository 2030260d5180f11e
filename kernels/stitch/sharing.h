// How the cameras that see a point share it. A rule is shown each camera's bid once for each of its rounds,
// and then gives each its weight, which is at most 2 and still to be normalised.
#pragma once

#include "kernels/stitch/coverage.h"
#include "kernels/stitch/matte.h"

namespace seamline::kernels {

struct Sharing {
  float feather = kHardFeather;  ///< In radians, for default seams and polygons.
  int matted = 0;                ///< Some camera has a matte, or poor health.
  int seamed = 0;                ///< The mattes' masks give the seams.
  float fade = 0;                ///< From kMaskFrom to kMaskTo.
  /// A mask this far under the heaviest has no weight. Small values sharpen the masks' feather.
  float mask_band = 1e6F;
  bool operator==(const Sharing&) const = default;

  /// A mask fades out over this much of its camera's rim, in radians.
  [[nodiscard]] SEAMLINE_INLINE float rim() const { return lesser(feather / 2, 0.013F); }
};

template <class Float>
struct Bid {
  Standing<Float> standing;
  Float matte[4];
  float health;
};

/// For cameras without mattes: coverage.h alone.
template <class Float>
struct PlainRule {
  static constexpr int kRounds = 1;
  static constexpr bool kReadsMattes = false;

  SEAMLINE_INLINE void start() { best_score_ = best_claim_ = 0.0F; }
  SEAMLINE_INLINE void see(int /*round*/, const Sharing& sharing, const Bid<Float>& bid) {
    best_score_ = greater(best_score_, bid.standing.score);
    best_claim_ = greater(best_claim_, claim_strength(bid.standing, sharing.feather));
  }
  [[nodiscard]] SEAMLINE_INLINE Float weight(const Sharing& sharing, const Bid<Float>& bid) const {
    return default_weight(bid.standing.score, best_score_, sharing.feather) * (1.0F - best_claim_) +
           claim_strength(bid.standing, sharing.feather);
  }

 private:
  Float best_score_, best_claim_;
};

/// Each camera starts with its mask's share, or its default one. It gives that up where it is excluded or
/// meets its rim. What is given up, or belonged to a missing camera, goes to the best that remains, so there
/// is a hole only where every camera is excluded. Included places then override it all. A camera in poor
/// health gives up its share only as far as a healthy one covers the point.
template <class Float>
struct MatteRule {
  static constexpr int kRounds = 2;
  static constexpr bool kReadsMattes = true;

  SEAMLINE_INLINE void start() {
    best_claim_ = best_standby_ = all_standby_ = relief_ = 0.0F;
    for (End& end : ends_) end = {0.0F, 0.0F, 0.0F, 0.0F};
  }

  SEAMLINE_INLINE void see(int round, const Sharing& sharing, const Bid<Float>& bid) {
    const Terms own(sharing, bid);
    if (round == 0) {
      best_claim_ = greater(best_claim_, own.claim);
      best_standby_ = greater(best_standby_, own.standby);
      relief_ = greater(relief_, own.relief);
    } else {
      all_standby_ = all_standby_ + default_weight(own.standby, best_standby_, sharing.feather);
    }
    SEAMLINE_UNROLL_SOME
    for (int e = 0; e < 2; ++e) {
      End& end = ends_[e];
      if (e == 1 && sharing.fade == 0) break;
      if (round == 0) {
        end.best = greater(end.best, own.masks[e]);
        end.present = end.present + own.masks[e];
      } else {
        const Float share = end.share(sharing, own.masks[e]);
        end.shares = end.shares + share;
        end.kept = end.kept + share * kept_by(own, bid);
      }
    }
  }

  [[nodiscard]] SEAMLINE_INLINE Float weight(const Sharing& sharing, const Bid<Float>& bid) const {
    const Terms own(sharing, bid);
    Float weight = 0.0F;
    Float lost = 1.0F;
    SEAMLINE_UNROLL_SOME
    for (int e = 0; e < 2; ++e) {
      const End& end = ends_[e];
      if (e == 1 && sharing.fade == 0) break;
      // Masks lie on different grids, so they sum to 1 only roughly.
      const Float whole = sharing.seamed ? lesser(end.present * 2.0F, Float(1.0F)) : Float(1.0F);
      const Float part =
          whole * (e == 0 ? 1 - sharing.fade : sharing.fade) / greater(end.shares, Float(1e-9F));
      weight = weight + end.share(sharing, own.masks[e]) * kept_by(own, bid) * part;
      lost = lost - end.kept * part;
    }
    const Float standby =
        default_weight(own.standby, best_standby_, sharing.feather) / greater(all_standby_, Float(1e-9F));
    return (weight + greater(lost - 1e-5F, Float(0.0F)) * standby) * (1.0F - best_claim_) + own.claim;
  }

 private:
  struct Terms {
    Float masks[2];  ///< Without seams, the score stands in.
    Float keeps, claim;
    Float relief;   ///< How far it can stand in for a camera in poor health.
    Float standby;  ///< Its score for what others give up. It plunges once this camera gives up any.

    SEAMLINE_INLINE Terms(const Sharing& sharing, const Bid<Float>& bid) {
      const Float score = greater(bid.standing.score, Float(0.0F));
      const Float inside = lesser(score * (1 / sharing.rim()), Float(1.0F));
      const Float allowed = 1.0F - bid.matte[kExcluded];
      for (int e = 0; e < 2; ++e)
        masks[e] = sharing.seamed ? choose(score > 0.0F, bid.matte[e], Float(0.0F)) : score;
      keeps = sharing.seamed ? allowed * inside : allowed;
      claim = greater(claim_strength(bid.standing, sharing.feather), bid.matte[kIncluded] * inside) *
              allowed * bid.health;
      relief = inside * allowed * bid.health;
      Float power = allowed;
      for (int i = 0; i < 5; ++i) power = greater(power * power, Float(1e-9F));
      standby = score * allowed * (power + 1e-3F) * (bid.health < 1 ? 1e-3F : 1.0F);
    }
  };

  [[nodiscard]] SEAMLINE_INLINE Float kept_by(const Terms& own, const Bid<Float>& bid) const {
    return own.keeps * (1.0F - relief_ * (1 - bid.health));
  }

  /// One end of a cross-fade.
  struct End {
    Float best, present, shares, kept;

    [[nodiscard]] SEAMLINE_INLINE Float share(const Sharing& sharing, const Float& mask) const {
      if (!sharing.seamed) return default_weight(mask, best, sharing.feather);
      return mask * eased(1.0F - (best - mask) * (1 / sharing.mask_band));
    }
  };

  Float best_claim_, best_standby_, all_standby_, relief_;
  End ends_[2];
};

}  // namespace seamline::kernels
