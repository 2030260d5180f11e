#include "compute/jobs/export/framing.h"

#include <algorithm>
#include <cmath>

namespace seamline {

Project reframed(Project project) {
  const std::optional<Rational> rate = project.output.rate;
  project.output = project.reframe;
  if (!project.output.rate) project.output.rate = rate;
  return project;
}

Size size_with_aspect(Size aspect, int shorter_side) {
  const double unit = static_cast<double>(shorter_side) / std::min(aspect.width, aspect.height);
  const auto even = [&](int units) {
    return 2 * std::max(1, static_cast<int>(std::lround(units * unit / 2)));
  };
  return {even(aspect.width), even(aspect.height)};
}

}  // namespace seamline
