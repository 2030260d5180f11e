#include "compute/core/curve.h"

#include <algorithm>
#include <cmath>

#include "compute/core/error.h"

namespace seamline {

Curve::Curve(std::vector<Key> keys) : keys_(std::move(keys)) {
  if (std::ranges::adjacent_find(keys_, std::ranges::greater_equal(), &Key::time) != keys_.end()) {
    throw Error("a curve's keys must be in order of time");
  }
}

double Curve::at(Rational time) const {
  if (keys_.empty()) return constant_;
  const auto next = std::ranges::upper_bound(keys_, time, {}, &Key::time);
  if (next == keys_.begin()) return next->value;
  const Key& key = *std::prev(next);
  if (next == keys_.end() || key.easing == Easing::hold) return key.value;
  const double t = (time - key.time).to_double() / (next->time - key.time).to_double();
  return std::lerp(key.value, next->value, key.easing == Easing::smooth ? t * t * (3 - 2 * t) : t);
}

void Curve::set(Rational time, double value) {
  if (keys_.empty()) {
    constant_ = value;
    return;
  }
  const auto place = std::ranges::lower_bound(keys_, time, {}, &Key::time);
  if (place != keys_.end() && place->time == time) {
    place->value = value;
  } else {
    keys_.insert(place, {time, value});
  }
}

}  // namespace seamline
