// The geometry of a VideoStitch input, in any of its three ages, and of a rig preset.
#include <algorithm>
#include <glm/trigonometric.hpp>
#include <map>

#include "compute/core/error.h"
#include "compute/core/geometry.h"
#include "compute/project/hugin_lens.h"
#include "compute/project/import/calibrated_camera.h"
#include "compute/project/import/readers.h"
#include "compute/project/import/videostitch_input.h"

namespace seamline {
namespace videostitch {
namespace {

struct Format {
  LensModel model;
  CropShape crop = CropShape::rectangle;
  double focal_scale = 1;  ///< Ours over theirs.
};

Format format_of(const Field& name) {
  const std::map<std::string_view, Format> formats{
      {"rectilinear", {LensModel::rectilinear}},
      {"equirectangular", {LensModel::equirectangular}},
      {"ff_fisheye", {LensModel::equidistant}},
      {"circular_fisheye", {LensModel::equidistant, CropShape::circle}},
      {"ff_fisheye_opt", {LensModel::stereographic, CropShape::rectangle, 0.5}},
      {"circular_fisheye_opt", {LensModel::stereographic, CropShape::circle, 0.5}}};
  if (!formats.contains(name.text()))
    name.refuse("rectilinear, equirectangular, ff_fisheye or circular_fisheye");
  return formats.at(name.text());
}

Crop read_crop_box(const Field& input, Size size, CropShape shape) {
  const Crop box{shape, input["crop_left"].number(0), input["crop_right"].number(size.width),
                 input["crop_top"].number(0), input["crop_bottom"].number(size.height)};
  if (box.right - box.left < 1 || box.bottom - box.top < 1) input.fail("has an empty crop");
  return box == Crop{CropShape::rectangle, 0, 1.0 * size.width, 0, 1.0 * size.height} ? Crop{} : box;
}

Lens read_lens(const Field& values, const Format& format, const CropFrame& frame) {
  const auto term = [&](std::string_view key, std::string_view old_key) {
    return values.any_of({key, old_key}).number_if_there(0);
  };
  Lens lens{.model = format.model,
            .shift_pixels =
                frame.shift + Point{term("center_x", "dist_center_x"), term("center_y", "dist_center_y")},
            .radial = {term("distort_a", "lens_dist_a"), term("distort_b", "lens_dist_b"),
                       term("distort_c", "lens_dist_c")}};
  if (const Field focal = values["horizontalFocal"]) {
    lens.focal_pixels = focal.positive() * format.focal_scale;
    if (values.sets_any({"verticalFocal"})) lens.aspect = values["verticalFocal"].positive() / focal.number();
    return lens;
  }
  const Field fov = values.any_of({"horizontalFov", "hfov"});
  const auto focal = hugin::focal_pixels(format.model, frame.sides.x, fov.number());
  if (!focal) fov.refuse("a field of view that the lens can have");
  lens.focal_pixels = *focal;
  return lens;
}

Orientation read_orientation(const Field& curve, const Clock& clock) {
  const Spline angles(curve, [](const Field& key, const Values& before) {
    Values values{key["yaw"].number_if_there(0), key["pitch"].number_if_there(0),
                  key["roll"].number_if_there(0)};
    for (std::size_t i = 0; i < before.size(); ++i)
      values[i] -= 360 * std::round((values[i] - before[i]) / 360);
    return values;
  });
  const std::vector<Curve> curves = bake(
      {&angles, 1}, [&](double frame) { return angles.at(frame); }, 0.01, false, clock);
  return {curves[0], curves[1], curves[2]};
}

/// VideoStitch gives the rig's middle as the camera sees it.
Vector position_of(const Field& values, std::string_view suffix, const Orientation& orientation) {
  const auto term = [&](char axis) {
    return values[fmt::format("translation_{}{}", axis, suffix)].number(0);
  };
  const glm::dvec3 position = rotation_of(orientation, 0) * glm::dvec3(term('x'), term('y'), term('z'));
  return Vector{} - Vector{position.x, position.y, position.z};
}

void add_preset_camera(const Field& pose, const Field& lens, Draft& draft) {
  const Format format = format_of(lens["format"]);
  const Size size = size_of(lens["width"], lens["height"]);
  const double unit = pose["angle_unit"].text("") == "degrees" ? 1 : glm::degrees(1.0);
  // Its pixel centres are at halves.
  Camera camera = calibrated_camera(
      size, format.model,
      {lens["fu_mean"].positive() * format.focal_scale, lens["fv_mean"].positive() * format.focal_scale,
       lens["cu_mean"].number() - 0.5, lens["cv_mean"].number() - 0.5});
  camera.orientation = {pose["yaw_mean"].number() * unit, pose["pitch_mean"].number() * unit,
                        pose["roll_mean"].number() * unit};
  camera.position_metres = position_of(pose, "_mean", camera.orientation);
  camera.lens.radial = {lens["distorta_mean"].number(0), lens["distortb_mean"].number(0),
                        lens["distortc_mean"].number(0)};
  // Calibration, which is what presets are for, always measures distortion in focal lengths.
  convert_lens(camera, {lens["fu_mean"].number(), true}, draft);
  if (format.crop == CropShape::circle) return add_calibrated(std::move(camera), {}, draft);
  draft.add_camera(std::move(camera));
}

}  // namespace

Camera read_geometry(const Field& input, const Clock& clock, CropFrame& frame, Draft& draft) {
  const Format format = format_of(input["proj"]);
  const Size size = size_of(input["width"], input["height"]);
  const Crop box = read_crop_box(input, size, format.crop);
  frame = frame_of(box, size);
  Camera camera{.size = size, .crop = crop_within(box)};
  if (input.sets_any({"translation_x", "translation_y", "translation_z"})) draft.omit("viewpoint correction");
  const bool flat = !input.has("geometries");
  if (flat && !input.has("hfov")) {
    constexpr double kLikelyDegrees = 120;
    draft.note("It holds no calibration, so its cameras all look ahead; calibrate it.");
    camera.lens = {
        .model = format.model,
        .focal_pixels = hugin::focal_pixels(format.model, frame.sides.x, kLikelyDegrees).value_or(1)};
    camera.provenance = Provenance::guessed;
    return camera;
  }

  const Field curve = flat ? input : input["geometries"];
  const std::vector<Field> keys = keyed_values(curve);
  camera.lens = read_lens(keys.front(), format, frame);
  camera.orientation = read_orientation(curve, clock);
  if (!flat) camera.position_metres = position_of(keys.front(), "", camera.orientation);
  for (const Field& key : keys) {
    if (read_lens(key, format, frame) != camera.lens) draft.omit("changes of lens over time");
    if (key.sets_any({"distort_p1", "distort_p2", "distort_s1", "distort_s2", "distort_s3", "distort_s4",
                      "distort_tau1", "distort_tau2"}))
      draft.omit("tangential, thin-prism and tilt distortion");
  }
  const bool in_focal_lengths = input["useMeterDistortion"].flag(false);
  convert_lens(camera,
               {in_focal_lengths ? camera.lens.focal_pixels / format.focal_scale : frame.unit_pixels(),
                in_focal_lengths},
               draft);
  return camera;
}

}  // namespace videostitch

void read_videostitch_preset(const Field& root, Draft& draft) {
  draft.scope = Scope::rig;
  const std::vector<Field> lenses = root["cameras"].items();
  for (const Field& pose : root["rig"]["rigcameras"].items()) {
    const auto lens = std::ranges::find(lenses, pose["camera"].text(),
                                        [](const Field& field) { return field["name"].text(); });
    if (lens == lenses.end()) pose["camera"].refuse("the name of one of the cameras");
    videostitch::add_preset_camera(pose, *lens, draft);
  }
  draft.note("A preset holds a rig's usual values; calibrate to fit them to this one.");
  draft.omit("the variances");
}

}  // namespace seamline
