#pragma once

#include <algorithm>
#include <vector>

#include "compute/core/quantile.h"

namespace seamline::analysis {

[[nodiscard]] inline double squared(double value) {
  return value * value;
}

struct Weighted {
  double value = 0, weight = 0;
};

[[nodiscard]] inline double weighted_quantile(std::vector<Weighted> values, double share) {
  std::ranges::sort(values, {}, &Weighted::value);
  double left = 0;
  for (const Weighted& each : values) left += each.weight * share;
  for (const Weighted& each : values) {
    if ((left -= each.weight) <= 0) return each.value;
  }
  return values.empty() ? 0 : values.back().value;
}

}  // namespace seamline::analysis
