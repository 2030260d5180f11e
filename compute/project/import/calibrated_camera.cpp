#include "compute/project/import/calibrated_camera.h"

#include <algorithm>
#include <glm/trigonometric.hpp>

#include "compute/core/error.h"
#include "compute/core/geometry.h"
#include "compute/core/limits.h"
#include "compute/project/file_bytes.h"
#include "compute/project/lens_fit.h"
#include "compute/project/png.h"

namespace seamline {
namespace {

/// The maths of a lens is only safe on values that are in range.
void check_camera(const Camera& camera, const Draft& draft) {
  if (draft.project.cameras.size() == kMaxCameras)
    throw Error("it has over {} cameras, the limit", kMaxCameras);
  Project rig{.sources = {{.files = {"-"}}}, .output = {.size = {2, 1}}};
  // The message names the camera by its number.
  rig.cameras.assign(draft.project.cameras.size(), {.size = {1, 1}, .lens = {.focal_pixels = 1}});
  rig.cameras.push_back({.size = camera.size, .lens = camera.lens, .crop = camera.crop});
  validate(rig);
}

/// The same polynomial in our unit, half the shorter side, with the focal length that this calls for. There
/// is one only if the polynomial ever reaches that radius.
bool restate_polynomial(Camera& camera, double unit_pixels) {
  Lens& lens = camera.lens;
  const auto [a, b, c] = lens.radial;
  const double target = std::min(camera.size.width, camera.size.height) / 2.0 / unit_pixels;
  if (lens.radial == std::array<double, 3>{} || target == 1) return true;
  const kernels::Lens<double> foreign{.radial = {a, b, c}, .radial_unit = 1};
  double high = target / 8;
  const auto reaches = [&](double rho) { return rho * radial_scale(foreign, rho) >= target; };
  for (; !reaches(high); high *= 1.01) {
    if (high > 8 * target) return false;
  }
  double low = 0;
  for (int i = 0; i < 60; ++i) {
    const double middle = (low + high) / 2;
    (reaches(middle) ? high : low) = middle;
  }
  lens.focal_pixels *= target / high;
  lens.radial = {a * std::pow(high, 4) / target, b * std::pow(high, 3) / target, c * high * high / target};
  return true;
}

LensMap map_of(const Camera& camera, const ForeignLens& foreign) {
  kernels::Lens<double> lens = lens_geometry(camera);
  lens.radial_unit = foreign.unit_pixels;
  return [=, aspect = camera.lens.aspect](const Vector& ray, Point& pixel) {
    Point point;
    if (!model_point(lens, ray, point)) return false;
    if (foreign.curve) point = point * (foreign.curve(std::acos(ray.z)) / std::max(length(point), 1e-30));
    point = point * lens.focal.x;
    const Point stretched{point.x, point.y * aspect};
    point = stretched * radial_scale(lens, length(foreign.before_aspect ? point : stretched)) + lens.shift;
    pixel = Point{point.x + point.y * lens.shear.x, point.y + point.x * lens.shear.y} + lens.centre;
    return true;
  };
}

double fit_curve(Camera& camera, std::span<const LensSample> samples) {
  Camera fit{.size = camera.size, .lens = camera.lens};
  Lens& lens = fit.lens;
  lens.radial = {};
  Point turn;
  std::vector<double*> terms{&lens.focal_pixels};
  if (lens.model != LensModel::rectilinear && !kernels::is_panoramic(lens.model)) {
    lens.model = LensModel::kannala_brandt;
    terms.insert(terms.end(), {lens.k.data(), &lens.k[1], &lens.k[2], &lens.k[3]});
  }
  double worst = fit_lens(fit, turn, terms, samples);
  camera.lens = lens;
  if (worst < 0.01) return worst;
  terms.insert(terms.end(), {lens.radial.data(), &lens.radial[1], &lens.radial[2]});
  if (const double fuller = fit_lens(fit, turn, terms, samples); fuller < worst) {
    worst = fuller;
    camera.lens = lens;
  }
  return worst;
}

void bound_fisheye(Camera& camera, const LensCurve& curve, Draft& draft) {
  constexpr double kLikelyDegrees = 200;
  const LensMap map = map_of(camera, {.curve = curve});
  const auto lens = lens_geometry(camera);
  const double angle = glm::radians(kLikelyDegrees / 2);
  Point right;
  Point down;
  if (!map({std::sin(angle), 0, std::cos(angle)}, right) ||
      !map({0, std::sin(angle), std::cos(angle)}, down)) {
    return;
  }
  const Point axis = lens.centre + lens.shift;
  const Point radii{right.x - axis.x, down.y - axis.y};
  if (!(std::min(radii.x, radii.y) > 1 && radii.x < length(lens.centre))) return;
  const Point centre = axis + Point{0.5, 0.5};
  camera.crop = {CropShape::circle, centre.x - radii.x, centre.x + radii.x, centre.y - radii.y,
                 centre.y + radii.y};
  draft.note(
      fmt::format("It gives no image circle, so fisheyes are cropped to {:g}° (as a template, to any circle "
                  "in the footage).",
                  kLikelyDegrees));
}

void add_mask_beside(Camera& camera, Draft& draft) {
  const std::string name = stand_in_name(draft.project.cameras.size()) + "/mask.png";
  const std::filesystem::path file = draft.folder().resolve(name);
  if (std::error_code error; !exists(file, error)) return;
  try {
    const Raster good = raster_from_png(file_bytes(file));
    if (good.size() != camera.size) throw Error("it is not the size of the picture");
    std::vector<std::uint8_t> values = good.values();
    for (std::uint8_t& value : values) value = 255 - value;
    camera.bitmaps.push_back({MaskRole::exclude, Raster(camera.size, values)});
    draft.note("The mask.png in a camera's folder hides what is black in it.");
  } catch (const Error& error) {
    draft.omit(fmt::format("{}, because {}", name, error.what()));
  }
}

}  // namespace

Camera calibrated_camera(Size size, LensModel model, const CameraMatrix& matrix) {
  const Point shift{matrix.cx - (size.width - 1) / 2.0, matrix.cy - (size.height - 1) / 2.0};
  // Our shear comes after the shift, and so moves the centre.
  const double shear = matrix.skew == 0 ? 0 : matrix.skew / matrix.fy;
  return {.size = size,
          .lens = {.model = model,
                   .focal_pixels = matrix.fx,
                   .aspect = matrix.fy / matrix.fx,
                   .shift_pixels = {shift.x - shear * shift.y, shift.y},
                   .shear_pixels = {shear * size.height, 0}}};
}

void set_opencv_distortion(Lens& lens, std::span<const double> terms, Draft& draft) {
  const std::array places{lens.k.data(),       &lens.k[1], lens.tangential.data(),
                          &lens.tangential[1], &lens.k[2], &lens.k[3],
                          &lens.k[4],          &lens.k[5]};
  for (std::size_t i = 0; i < terms.size(); ++i) {
    if (i < places.size()) {
      *places.at(i) = terms[i];
    } else if (terms[i] != 0) {
      draft.omit("thin-prism and tilt distortion");
    }
  }
}

void convert_lens(Camera& camera, const ForeignLens& foreign, Draft& draft) {
  check_camera(camera, draft);
  const LensMap truth = map_of(camera, foreign);
  const bool bends_unevenly =
      foreign.before_aspect && camera.lens.aspect != 1 && camera.lens.radial != std::array<double, 3>{};
  const bool restated = !foreign.curve && restate_polynomial(camera, foreign.unit_pixels);
  if (restated && !bends_unevenly) return;

  const std::vector<LensSample> samples = sample_lens(truth, camera);
  if (samples.empty()) throw Error("{}: its lens sees nothing in its picture", draft.next_camera());
  const Camera unfitted{.size = camera.size, .lens = camera.lens};
  double worst = fit_curve(camera, samples);
  if (const double before = restated ? worst_miss(unfitted, samples) : worst; before < worst) {
    worst = before;
    camera.lens = unfitted.lens;
  }
  if (!std::isfinite(worst))
    throw Error("{}: no lens model here follows its distortion", draft.next_camera());
  if (worst > 0.05)
    draft.note(fmt::format("The lens of {} is fitted, to within {:.2f} px.", draft.next_camera(), worst));
}

LensCurve extended_unified_curve(double alpha, double beta) {
  return [=](double angle) {
    const double across = std::sin(angle);
    const double along = std::cos(angle);
    return across / (alpha * std::sqrt(beta * across * across + along * along) + (1 - alpha) * along);
  };
}

LensCurve field_of_view_curve(double w) {
  return [=](double angle) { return std::atan2(2 * std::sin(angle) * std::tan(w / 2), std::cos(angle)) / w; };
}

void add_calibrated(Camera camera, const LensCurve& curve, Draft& draft) {
  check_camera(camera, draft);
  if (draft.scope == Scope::rig) add_mask_beside(camera, draft);
  if (camera.bitmaps.empty()) bound_fisheye(camera, curve, draft);
  if (curve) convert_lens(camera, {.curve = curve}, draft);
  draft.add_camera(std::move(camera));
}

bool is_rotation(const glm::dmat3& matrix) {
  const glm::dmat3 excess = matrix * glm::transpose(matrix) - glm::dmat3(1);
  return glm::length(excess[0]) + glm::length(excess[1]) + glm::length(excess[2]) <= 0.02 &&
         glm::determinant(matrix) > 0;
}

void set_poses(std::vector<Camera>& cameras, std::span<const glm::dmat4> frame_from_camera) {
  glm::dvec3 middle(0);
  for (const glm::dmat4& pose : frame_from_camera)
    middle += glm::dvec3(pose[3]) / static_cast<double>(cameras.size());
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    const glm::dmat3 rig_from_frame = glm::transpose(glm::dmat3(frame_from_camera.front()));
    const glm::dvec3 angles =
        i == 0 ? glm::dvec3(0) : angles_of(rig_from_frame * glm::dmat3(frame_from_camera[i]));
    const glm::dvec3 position = rig_from_frame * (glm::dvec3(frame_from_camera[i][3]) - middle);
    cameras[i].orientation = {angles.x, angles.y, angles.z};
    cameras[i].position_metres = {position.x, position.y, position.z};
  }
}

}  // namespace seamline
