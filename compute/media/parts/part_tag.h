#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "compute/core/rational.h"

namespace seamline {

/// What a video of some of a film's frames says of itself, so that it can be joined to the others.
struct PartTag {
  std::int64_t first = 0;
  std::int64_t end = 0;
  std::int64_t film_frames = 0;
  Rational rate;
  std::string recipe;  ///< One word, which the parts of one film share.
  std::string encoder;

  [[nodiscard]] Rational start_seconds() const { return Rational(first) / rate; }
  [[nodiscard]] Rational end_seconds() const { return Rational(end) / rate; }

  /// For the file's comment.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] static std::optional<PartTag> parse(std::string_view comment);
};

}  // namespace seamline
