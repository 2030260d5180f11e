// The footage of three jobs, filmed in the demo's courtyard as cameras leave it. All of it runs at the demo's
// rate. It needs ffmpeg. A call whose result exists already films nothing. `detail` multiplies the pictures'
// sides.
#pragma once

#include <filesystem>

namespace seamline::test {

/// In frames of the courtyard's loop, over which all of a take's cameras run.
struct Span {
  int first = 0, count = 0;
};

inline constexpr Span kFirstTake{6, 66};
inline constexpr Span kSecondTake{62, 42};
inline constexpr Span kWalk{0, 48};
inline constexpr Span kMatch{4, 56};

/// Six action cameras on the faces of a cube, started by hand, each with a card that holds both takes.
/// Returns the folder of the cards.
std::filesystem::path film_cards(const std::filesystem::path& folder);

/// Two fisheyes side by side in one file, from a hand that leans and shakes by some degrees. At first it
/// points at the courtyard's front.
std::filesystem::path film_walk(const std::filesystem::path& folder, int detail);

/// Three ordinary lenses in an arc, which look down from a pole that leans. Returns their folder.
std::filesystem::path film_match(const std::filesystem::path& folder, int detail);

}  // namespace seamline::test
