#pragma once

namespace seamline {

enum class DepthMode { distance, disparity, confidence, invalid, pair, anaglyph, cloud };

[[nodiscard]] inline bool needs_pair(DepthMode mode) {
  return mode == DepthMode::disparity || mode == DepthMode::pair || mode == DepthMode::anaglyph;
}

/// Whether the picture can show through.
[[nodiscard]] inline bool blends(DepthMode mode) {
  return mode <= DepthMode::confidence || mode == DepthMode::cloud;
}

}  // namespace seamline
