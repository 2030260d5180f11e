// The colours of surfaces and of the sky, in linear light. Nothing repeats, so that any patch of a picture
// can be matched to one place only.
#pragma once

#include "compute/demo/mesh.h"

namespace seamline::demo {

/// `footprint` is how far one pixel reaches over the surface along each axis; finer detail is averaged.
[[nodiscard]] vec3 reflectance(const Paint& paint, const Vertex& point, vec3 footprint);

/// With the sun and clouds, for a pixel `spread` radians across.
[[nodiscard]] vec3 sky(vec3 direction, float spread);

}  // namespace seamline::demo
