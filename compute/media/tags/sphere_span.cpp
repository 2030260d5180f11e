#include "compute/media/tags/sphere_span.h"

extern "C" {
#include <libavutil/spherical.h>
#include <libavutil/stereo3d.h>
}

#include "compute/media/read/input_file.h"

namespace seamline {

std::optional<double> tagged_sphere_degrees(const Source& source) {
  if (source.has_address()) return std::nullopt;
  if (probe(source).kind != SourceKind::video) return std::nullopt;
  const media::InputFile file(source.files.front());
  const AVStream& stream = *file.video_tracks().at(source.track);
  const auto* sphere =
      reinterpret_cast<const AVSphericalMapping*>(media::side_data(stream, AV_PKT_DATA_SPHERICAL));
  const auto* stereo = reinterpret_cast<const AVStereo3D*>(media::side_data(stream, AV_PKT_DATA_STEREO3D));
  if (sphere == nullptr || (stereo != nullptr && stereo->type != AV_STEREO3D_2D)) return std::nullopt;
  const bool equirect = sphere->projection == AV_SPHERICAL_EQUIRECTANGULAR ||
                        sphere->projection == AV_SPHERICAL_EQUIRECTANGULAR_TILE;
  const bool level = sphere->yaw == 0 && sphere->pitch == 0 && sphere->roll == 0;
  const bool centred = sphere->bound_left == sphere->bound_right && sphere->bound_top == sphere->bound_bottom;
  const double degrees = 360 * (1 - 2.0 * sphere->bound_left / UINT32_MAX);
  return equirect && level && centred && degrees > 0 ? std::optional(degrees) : std::nullopt;
}

}  // namespace seamline
