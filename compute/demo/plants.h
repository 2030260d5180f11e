// Plants, leaf by leaf. Each grows from the origin of its modeller's frame.
#pragma once

#include "compute/demo/mesh.h"

namespace seamline::demo {

inline constexpr vec3 kScarlet{0.8F, 0.03F, 0.02F};
inline constexpr vec3 kMagenta{0.75F, 0.03F, 0.27F};

struct Foliage {
  float leaf_length = 0.1F;
  vec3 green{0.09F, 0.2F, 0.03F};
  vec3 blossom{0};
  float blossom_share = 0;
};

/// An ellipsoid of leaves around a dark core.
void add_bush(const Modeller& model, Random& random, vec3 centre, vec3 radii, const Foliage& foliage);
void add_flower_pot(const Modeller& model, Random& random, float height);
void add_orange_tree(const Modeller& model, Random& random);
void add_cypress(const Modeller& model, Random& random, float height);
void add_palm(const Modeller& model, Random& random, float height);
/// Climbs to `height` on a wall that faces z, and spreads `reach` each way along its top.
void add_climber(const Modeller& model, Random& random, float height, float reach, vec3 blossom);

}  // namespace seamline::demo
