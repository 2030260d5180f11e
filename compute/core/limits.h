// Input past these limits is refused.
#pragma once

#include <cstdint>

namespace seamline {

inline constexpr int kMaxCameras = 64;
inline constexpr int kMaxImageSide = 32768;
inline constexpr std::int64_t kMaxImagePixels = std::int64_t{32768} * 16384;
inline constexpr int kMaxMaskPoints = 4096;       ///< Over all the polygons of one camera.
inline constexpr int kMaxStrokePoints = 100'000;  ///< Over all the strokes of one camera.
inline constexpr int kMaxRasterPixels = 128'000'000;
inline constexpr int kMaxSeamKeys = 20'000;
inline constexpr int kMaxControlPoints = 100'000;
inline constexpr int kMaxCurveKeys = 2'000'000;
inline constexpr int kMaxOverlays = 64;
inline constexpr int kMaxMarkers = 10'000;
inline constexpr int kMaxDestinations = 16;

}  // namespace seamline
