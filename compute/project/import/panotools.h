// What Hugin's .pto and PTGui's text have in common, from Panorama Tools.
#pragma once

#include <span>

#include "compute/project/hugin_lens.h"
#include "compute/project/import/draft.h"
#include "compute/project/import/hugin_script.h"

namespace seamline::hugin {

[[nodiscard]] LensType lens_type(const Line& image, Draft& draft);
/// In pixels, for a field of view that covers `span_pixels`.
[[nodiscard]] double read_focal(const Line& image, LensModel model, double span_pixels);
/// As it is written: for a circle, the box may not be square.
[[nodiscard]] Crop read_crop_box(const Line& image, CropShape shape);
/// `first_image` is the number by which the lines know the draft's first camera.
void read_control_points(std::span<const TextLine> lines, int first_image, Draft& draft);
/// Absent if the line asks for a projection that Seamline lacks.
[[nodiscard]] std::optional<Output> read_output(const Line& panorama, Draft& draft);

}  // namespace seamline::hugin
