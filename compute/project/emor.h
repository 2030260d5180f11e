// Hugin's response curves, which follow Grossberg and Nayar's empirical model of response (EMoR).
#pragma once

#include <array>
#include <vector>

namespace seamline {

inline constexpr double kEmorGamma = 2;

/// Correction::response, at a gamma of kEmorGamma, for the terms Ra to Re.
[[nodiscard]] std::vector<double> emor_response(const std::array<double, 5>& terms);

}  // namespace seamline
