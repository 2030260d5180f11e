// The plan of the courtyard, and the parts that stand still in it.
#pragma once

#include "compute/demo/mesh.h"

namespace seamline::demo {

inline constexpr vec3 kRigCentre{-1.5F, 1.6F, 0};
/// The open court, between the arcades.
inline constexpr vec3 kCourtCentre{0, 0, 3};
inline constexpr vec2 kCourtHalfSize{7.5F, 9};
inline constexpr vec3 kFountain{0, 0, 5.6F};
inline constexpr float kBasinRadius = 1.75F;
inline constexpr float kWaterLevel = 0.4F;
inline constexpr float kBowlRadius = 0.8F;
inline constexpr float kBowlHeight = 1.38F;
inline constexpr float kSpoutHeight = 2.12F;
inline constexpr vec3 kBellPivot{7.2F, 13.7F, 27};
inline constexpr vec3 kToSun{-0.33F, 0.7F, -0.6333F};

inline constexpr Paint kLimestone{Material::stone, {0.72F, 0.63F, 0.49F}};
inline constexpr Paint kTerracotta{Material::stone, {0.55F, 0.2F, 0.09F}};
inline constexpr Paint kIron{Material::plain, {0.025F, 0.025F, 0.03F}, 0.6F};

void add_buildings(const Modeller& scene);
/// The fountain, the trees and the furniture.
void add_garden(const Modeller& scene);

}  // namespace seamline::demo
