#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace seamline {

/// The value whose rank is nearest to `share` of the way from the least to the greatest; 0 if there are none.
/// So the median of an even number is the upper of the middle two.
template <class T>
[[nodiscard]] T quantile(std::vector<T> values, double share) {
  if (values.empty()) return 0;
  const auto at = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, at);
  return *at;
}

}  // namespace seamline
