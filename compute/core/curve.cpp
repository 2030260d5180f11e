#include "compute/core/curve.h"

#include <algorithm>
#include <cmath>

#include "compute/core/error.h"

namespace seamline {

Curve::Curve(std::vector<Key> keys) {
  if (std::ranges::adjacent_find(keys, std::ranges::greater_equal(), &Key::time) != keys.end()) {
    throw Error("a curve's keys must be in order of time");
  }
  if (!keys.empty()) keys_ = std::make_shared<const std::vector<Key>>(std::move(keys));
}

double Curve::at(Rational time) const {
  if (!keys_) return constant_;
  const auto next = std::ranges::upper_bound(*keys_, time, {}, &Key::time);
  if (next == keys_->begin()) return next->value;
  const Key& key = *std::prev(next);
  if (next == keys_->end() || key.easing == Easing::hold) return key.value;
  const double t = (time - key.time).to_double() / (next->time - key.time).to_double();
  return std::lerp(key.value, next->value, key.easing == Easing::smooth ? t * t * (3 - 2 * t) : t);
}

void Curve::set(Rational time, double value) {
  if (!keys_) {
    constant_ = value;
    return;
  }
  std::vector<Key> keys = *keys_;
  const auto place = std::ranges::lower_bound(keys, time, {}, &Key::time);
  if (place != keys.end() && place->time == time) {
    place->value = value;
  } else {
    keys.insert(place, {time, value});
  }
  keys_ = std::make_shared<const std::vector<Key>>(std::move(keys));
}

const std::vector<Key>& Curve::keys() const {
  static const std::vector<Key> none;
  return keys_ ? *keys_ : none;
}

bool Curve::operator==(const Curve& other) const {
  return constant_ == other.constant_ && (keys_ == other.keys_ || keys() == other.keys());
}

}  // namespace seamline
