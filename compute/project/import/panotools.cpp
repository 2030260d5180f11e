#include "compute/project/import/panotools.h"

#include <algorithm>

#include "compute/core/error.h"
#include "compute/core/names.h"

namespace seamline::hugin {
namespace {

/// Hugin rounds an odd width up. It also lets a canvas run past the poles, where ours would be stretched.
void fit_sphere(Size& size, double degrees, Draft& draft) {
  size.width += size.width % 2;
  const double excess = size.height - size.width * 180.0 / degrees;
  if (!(excess > 0.01 && excess < size.height)) return;
  size.height -= 2 * static_cast<int>(std::ceil(excess / 2));
  draft.note(fmt::format("The panorama ran past the poles, so it is trimmed to {} rows.", size.height));
}

}  // namespace

LensType lens_type(const Line& image, Draft& draft) {
  const int number = image.whole("f", 0);
  const auto* type = std::ranges::find(kLensTypes, number, &LensType::number);
  if (type != kLensTypes.end()) return *type;
  const std::string unknown = fmt::format("Hugin has no lens type f{}", number);
  constexpr std::string_view kCure = "for an equisolid fisheye, change it to f21";
  if (image.number("v") >= 180) image.fail(fmt::format("{}; {}", unknown, kCure));
  draft.note(fmt::format("{} and takes it as rectilinear, as is done here; {}.", unknown, kCure));
  return kLensTypes[0];
}

double read_focal(const Line& image, LensModel model, double span_pixels) {
  const double degrees = image.number("v");
  const auto focal = focal_pixels(model, span_pixels, degrees);
  if (!focal)
    image.fail(fmt::format("the {} lens cannot have a field of view (v) of {:g}°", name_of(model), degrees));
  return *focal;
}

Crop read_crop_box(const Line& image, CropShape shape) {
  const std::string_view key = image.has("S") ? "S" : "C";
  if (!image.has(key)) return {};
  const std::vector<double> sides = image.numbers(key);
  if (sides.size() != 4) image.fail(fmt::format("the crop ({}) must be left,right,top,bottom", key));
  const Crop box{shape, sides[0], sides[1], sides[2], sides[3]};
  if (box.right <= box.left || box.bottom <= box.top) return {};
  return box;
}

void read_control_points(std::span<const TextLine> lines, int first_image, Draft& draft) {
  for (const TextLine& text : lines) {
    const Line line(text.words, text.number);
    const int first = line.whole("n") - first_image;
    const int second = line.whole("N") - first_image;
    if (line.whole("t", 0) != 0) {
      draft.omit("control points that mark lines");
    } else if (draft.can_join(first, second)) {
      draft.add_point({first, {line.number("x"), line.number("y")}},
                      {second, {line.number("X"), line.number("Y")}});
    }
  }
}

std::optional<Output> read_output(const Line& panorama, Draft& draft) {
  const int number = panorama.whole("f", 2);
  if (number < 0 || number >= std::ssize(kProjections)) {
    draft.note(fmt::format("The panorama's projection (f{}) is replaced by the whole equirectangular sphere.",
                           number));
    return std::nullopt;
  }
  Output output{.size = {panorama.whole("w"), panorama.whole("h")}, .projection = kProjections.at(number)};
  const double degrees = std::min(panorama.number("v"), max_fov_degrees(output.projection));
  output.fov_degrees = degrees;
  if (panorama.has("S") &&
      panorama.numbers("S") != std::vector<double>{0, 1.0 * output.size.width, 0, 1.0 * output.size.height}) {
    draft.note("The panorama's crop is ignored: the whole canvas is rendered.");
  }
  if (output.projection == Projection::equirect) fit_sphere(output.size, degrees, draft);
  return output;
}

}  // namespace seamline::hugin
