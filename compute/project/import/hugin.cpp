// Hugin's .pto.
#include <algorithm>
#include <numeric>

#include "compute/core/error.h"
#include "compute/core/limits.h"
#include "compute/project/emor.h"
#include "compute/project/import/crop_frame.h"
#include "compute/project/import/panotools.h"
#include "compute/project/import/readers.h"

namespace seamline {
namespace {

using hugin::Line;

Correction read_correction(const Line& image, double panorama_exposure, Draft& draft) {
  const bool linear = image.whole("Rt", 0) == 1;
  Correction correction{.exposure_stops = image.number("Eev", 0) - panorama_exposure,
                        .red_gain = 1 / image.number("Er", 1),
                        .blue_gain = 1 / image.number("Eb", 1),
                        .gamma = linear ? 1 : kEmorGamma};
  if (!linear) {
    correction.response = emor_response({image.number("Ra", 0), image.number("Rb", 0), image.number("Rc", 0),
                                         image.number("Rd", 0), image.number("Re", 0)});
  }
  constexpr int kRadial = 1;
  constexpr int kFlatField = 2;
  const int mode = image.whole("Vm", 0);
  if ((mode & kRadial) != 0) {
    correction.vignetting = {image.number("Va", 1), image.number("Vb", 0), image.number("Vc", 0),
                             image.number("Vd", 0)};
    correction.vignetting_shift_pixels = {image.number("Vx", 0), image.number("Vy", 0)};
  } else if ((mode & kFlatField) != 0) {
    draft.note("Vignetting correction from a flat-field picture is left out.");
  }
  return correction;
}

Camera read_camera(const Line& image, double panorama_exposure, Draft& draft) {
  const auto value = [&](std::string_view key) { return image.number(key, 0); };
  const Size size{image.whole("w"), image.whole("h")};
  const hugin::LensType type = lens_type(image, draft);
  return {.enabled = !image.disabled,
          .size = size,
          .lens = {.model = type.model,
                   .focal_pixels = read_focal(image, type.model, size.width),
                   .shift_pixels = {value("d"), value("e")},
                   .shear_pixels = {value("g"), value("t")},
                   .radial = {value("a"), value("b"), value("c")}},
          .orientation = {value("y"), value("p"), value("r")},
          .translation = {{value("TrX"), value("TrY"), value("TrZ")}, value("Tpy"), value("Tpp")},
          .crop = crop_within(read_crop_box(image, type.crop)),
          .correction = read_correction(image, panorama_exposure, draft)};
}

/// For each image, a number that it shares with those to which any of `keys` links it.
std::vector<int> linked_groups(const std::vector<Line>& images,
                               std::initializer_list<std::string_view> keys) {
  std::vector<int> groups(images.size());
  std::iota(groups.begin(), groups.end(), 0);
  for (std::size_t i = 0; i < images.size(); ++i) {
    for (const std::string_view key : keys) {
      if (const auto link = images[i].link(key))
        std::ranges::replace(groups, int{groups[i]}, int{groups[*link]});
    }
  }
  return groups;
}

void add_masks(const hugin::Script& script, std::vector<Camera>& cameras) {
  const auto alone = linked_groups(script.images, {});
  const auto stacks = linked_groups(script.images, {"j"});
  const auto lenses =
      linked_groups(script.images, {"v", "a", "b", "c", "d", "e", "g", "t", "Ra", "Va", "Vb", "Vx"});
  // By the number of the mask's type.
  const std::array<std::pair<MaskRole, const std::vector<int>*>, 5> types{{{MaskRole::exclude, &alone},
                                                                           {MaskRole::include, &alone},
                                                                           {MaskRole::exclude, &stacks},
                                                                           {MaskRole::include, &stacks},
                                                                           {MaskRole::exclude, &lenses}}};
  std::vector<std::size_t> point_counts(cameras.size());
  for (const hugin::TextLine& text : script.masks) {
    const Line line(text.words, text.number);
    const int image = line.whole("i");
    const int type = line.whole("t", 0);
    const std::vector<double> coordinates = line.numbers("p");
    if (image < 0 || image >= std::ssize(cameras))
      line.fail(fmt::format("there is no image {} to mask", image));
    if (type < 0 || type >= std::ssize(types)) line.fail(fmt::format("t{} is not a type of mask", type));
    if (coordinates.size() % 2 != 0) line.fail("the mask's last point has no y");
    const auto& [role, groups] = types.at(type);
    PolygonMask mask{role};
    for (std::size_t i = 0; i < coordinates.size(); i += 2)
      mask.points.push_back({coordinates[i], coordinates[i + 1]});
    if (mask.points.size() < 3) continue;
    for (std::size_t i = 0; i < cameras.size(); ++i) {
      if ((*groups)[i] != (*groups)[image]) continue;
      point_counts[i] += mask.points.size();
      if (point_counts[i] > kMaxMaskPoints) {
        line.fail(fmt::format("the masks of image {} have over {} points, the limit", i, kMaxMaskPoints));
      }
      cameras[i].masks.push_back(mask);
    }
  }
}

}  // namespace

void read_hugin(std::string_view text, Draft& draft) {
  const hugin::Script script = hugin::parse_script(text);
  const double exposure = script.panorama ? script.panorama->number("E", 0) : 0;
  for (const Line& image : script.images) {
    if (!ProjectFolder::is_path(image.text("n"))) image.fail("n is not a file's path");
    draft.add_camera(read_camera(image, exposure, draft), image.text("n"));
  }
  add_masks(script, draft.project.cameras);
  read_control_points(script.points, 0, draft);
  if (script.panorama) draft.output = read_output(*script.panorama, draft);
}

}  // namespace seamline
