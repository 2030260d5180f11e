// The tags that make players show an equirectangular picture as a sphere. Private to compute/media.
#pragma once

#include <filesystem>
#include <mutex>
#include <string>

#include "compute/core/image.h"
#include "compute/media/ffmpeg.h"

namespace seamline::media {

/// Where a picture lies in the whole panorama, in its own pixels. It is in the middle from left to right.
struct SphereArea {
  /// The picture spans `degrees` across its width, and `rise` is as Output's.
  SphereArea(Size picture, double degrees, double rise = 0);

  Size size;
  Size whole;
  double top = 0;  ///< The rows of the whole that lie above it.
};

/// For a muxer to write: Spherical Video v2 in MP4, the projection in Matroska.
void add_sphere_side_data(AVStream& stream, const SphereArea& area);

/// FFmpeg writes no v2 box in QuickTime files, so this adds it to the first track of a finished file whose
/// index comes last. Returns 0 or an errno value.
[[nodiscard]] int add_sphere_box(const std::filesystem::path& quicktime_file, const SphereArea& area);

/// Hold it while using Exiv2, whose XMP toolkit is not safe to start from two threads. It also silences it.
[[nodiscard]] std::unique_lock<std::mutex> lock_exiv2();

/// A whole JPEG, PNG or TIFF file with GPano XMP added.
[[nodiscard]] std::string with_gpano(std::string_view file, const SphereArea& area);

}  // namespace seamline::media
