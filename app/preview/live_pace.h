#pragma once

#include <cstdint>
#include <optional>

#include "compute/core/rational.h"

namespace seamline {

/// Which instants of a live rig the preview shows. A stumble is made up for, and a longer lag is dropped, so
/// the picture is never more than a tenth of a second behind.
class LivePace {
 public:
  struct Step {
    Rational instant;
    std::int64_t dropped = 0;  ///< Instants that were passed over to get to it.
  };

  /// The next instant to show, if `now` has reached one. Another rate starts afresh.
  [[nodiscard]] std::optional<Step> advance(Rational now, Rational rate) {
    const std::int64_t newest = (now * rate).floor();
    if (rate != rate_) *this = {rate, newest};
    if (newest < next_) return std::nullopt;
    const std::int64_t dropped = (now - due()) * 10 > 1 ? newest - next_ : 0;
    next_ += dropped + 1;
    return Step{Rational(next_ - 1) / rate_, dropped};
  }
  /// Of the next step, once there has been one.
  [[nodiscard]] Rational due() const { return Rational(next_) / rate_; }

  LivePace() = default;

 private:
  LivePace(Rational rate, std::int64_t next) : rate_(rate), next_(next) {}

  Rational rate_;
  std::int64_t next_ = 0;
};

}  // namespace seamline
