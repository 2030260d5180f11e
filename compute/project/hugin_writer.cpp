#include "compute/project/hugin_writer.h"

#include <fmt/format.h>

#include <algorithm>

#include "compute/core/error.h"
#include "compute/core/geometry.h"
#include "compute/core/names.h"
#include "compute/project/emor.h"
#include "compute/project/hugin_lens.h"

namespace seamline {
namespace {

/// Words such as " y1.5", with digits enough for a thousandth of a pixel and no more.
std::string words(std::initializer_list<std::pair<std::string_view, double>> values) {
  std::string text;
  for (const auto& [key, value] : values)
    text += fmt::format(" {}{:.12g}", key, std::abs(value) < 1e-12 ? 0 : value);
  return text;
}

/// Hugin's equirectangular pixels are square and its width is even, and it has no cubes.
Output panorama_of(const Project& project, std::vector<std::string>& notes) {
  Output output = project.output;
  if (std::ranges::count(hugin::kProjections, output.projection) == 0) {
    notes.push_back(fmt::format("Hugin has no {} projection, so its panorama is equirectangular.",
                                name_of(output.projection)));
    output = {.view = output.view};
    output.size = detail_size(project, output);
  }
  return output;
}

/// Hugin's horizon halves its canvas, so a picture that rises is a crop of a taller one.
std::string panorama_line(const Output& output, Rational time) {
  const auto [width, height] = output.size;
  const auto rise = static_cast<int>(std::lround(output.rise * height));
  const int top = std::abs(rise) - rise;
  const std::string crop = rise == 0 ? "" : fmt::format(" S0,{},{},{}", width, top, top + height);
  return fmt::format("p f{} w{} h{}{}{} E0 R0 n\"TIFF_m c:LZW r:CROP\"\nm i0\n",
                     std::ranges::find(hugin::kProjections, output.projection) - hugin::kProjections.begin(),
                     width, height + 2 * std::abs(rise), words({{"v", output.fov_degrees.at(time)}}), crop);
}

std::string geometry_words(const Camera& camera, const hugin::FittedLens& fit,
                           const glm::dmat3& view_from_rig, Rational time) {
  const Lens& lens = fit.lens;
  const glm::dvec3 angles =
      angles_of(view_from_rig * rotation_of(camera.orientation, time) * rotation_of(fit.turn, 0));
  const Translation& move = camera.translation;
  const glm::dvec3 offset = view_from_rig * glm::dvec3(move.offset.x, move.offset.y, -move.offset.z);
  const glm::dvec3 plane =
      move.offset == Vector{}
          ? glm::dvec3(0)
          : angles_of(view_from_rig * rotation_of({move.plane_yaw_degrees, move.plane_pitch_degrees}, 0));
  return fmt::format(" w{} h{} f{}", camera.size.width, camera.size.height, fit.type.number) +
         words({{"v", fit.fov_degrees}, {"y", angles.x}, {"p", angles.y}, {"r", angles.z}}) +
         words({{"a", lens.radial[0]}, {"b", lens.radial[1]}, {"c", lens.radial[2]}}) +
         words({{"d", lens.shift_pixels.x}, {"e", lens.shift_pixels.y}}) +
         words({{"g", lens.shear_pixels.x}, {"t", lens.shear_pixels.y}}) +
         words(
             {{"TrX", offset.x}, {"TrY", offset.y}, {"TrZ", -offset.z}, {"Tpy", plane.x}, {"Tpp", plane.y}});
}

std::string colour_words(const Correction& correction, Rational time) {
  const Vector gains = gains_of(correction, time);
  const bool linear = correction.gamma == 1 && correction.response.empty();
  const std::array<double, 5> terms = linear ? std::array<double, 5>{} : nearest_emor_terms(correction);
  const auto& [va, vb, vc, vd] = correction.vignetting;
  const Point& centre = correction.vignetting_shift_pixels;
  return words({{"Eev", std::log2(gains.y)}, {"Er", gains.y / gains.x}, {"Eb", gains.y / gains.z}}) +
         words({{"Ra", terms[0]}, {"Rb", terms[1]}, {"Rc", terms[2]}, {"Rd", terms[3]}, {"Re", terms[4]}}) +
         (linear ? " Rt1" : "") +
         words(
             {{"Va", va}, {"Vb", vb}, {"Vc", vc}, {"Vd", vd}, {"Vx", centre.x}, {"Vy", centre.y}, {"Vm", 5}});
}

/// Whether Hugin's crop for the lens has the shape, and is not only its bounding box.
bool has_shape(const hugin::LensType& type, const Crop& crop) {
  const bool round = std::abs(crop.right - crop.left - (crop.bottom - crop.top)) < 1;
  return type.crop == crop.shape && (crop.shape == CropShape::rectangle || round);
}

std::string crop_word(const hugin::LensType& type, const Crop& crop) {
  if (crop.shape == CropShape::none || (type.crop == CropShape::circle && !has_shape(type, crop))) return "";
  return fmt::format(" S{},{},{},{}", std::lround(crop.left), std::lround(crop.right), std::lround(crop.top),
                     std::lround(crop.bottom));
}

/// All that lies outside the crop: round the picture, and the other way round the crop.
PolygonMask outside_of(const Crop& crop, Size size) {
  const double left = std::min(crop.left, 0.0) - 2;
  const double top = std::min(crop.top, 0.0) - 2;
  const double right = std::max<double>(crop.right, size.width) + 2;
  const double bottom = std::max<double>(crop.bottom, size.height) + 2;
  const Point centre{(crop.left + crop.right - 1) / 2, (crop.top + crop.bottom - 1) / 2};
  const bool round = crop.shape == CropShape::circle;
  const int sides = round ? 128 : 4;
  const double reach = round ? 0.5 : std::sqrt(0.5);
  PolygonMask mask{.points = {{left, top}, {left, bottom}, {right, bottom}, {right, top}, {left, top}}};
  for (int i = 0; i <= sides; ++i) {
    const double angle = 2 * kernels::kPi * (1.0 * i / sides + 0.625);
    mask.points.push_back(centre + Point{(crop.right - crop.left) * std::cos(angle),
                                         (crop.bottom - crop.top) * std::sin(angle)} *
                                       reach);
  }
  return mask;
}

std::string mask_lines(const Camera& camera, int index, const hugin::LensType& type) {
  std::vector<PolygonMask> masks = camera.masks;
  if (camera.crop.shape != CropShape::none && !has_shape(type, camera.crop)) {
    masks.push_back(outside_of(camera.crop, camera.size));
  }
  std::string text;
  for (const PolygonMask& mask : masks) {
    std::string points;
    for (const Point& point : mask.points) points += words({{"", point.x}, {"", point.y}});
    text +=
        fmt::format("k i{} t{} p\"{}\"\n", index, mask.role == MaskRole::include ? 1 : 0, points.substr(1));
  }
  return text;
}

std::string picture_name(const Source& source, const ProjectFolder& folder) {
  std::string name = folder.relative(source.files.front()).string();
  if (name.find_first_of("\"\\\r\n") != std::string::npos) {
    throw Error("a .pto cannot name {}, which has a quotation mark, a backslash or a line break; rename it",
                name);
  }
  return name;
}

std::string fit_note(const Camera& camera, int index, const hugin::FittedLens& fit) {
  const double stretch = std::abs(camera.lens.aspect - 1);
  return fmt::format(
      "Camera {}: its {} lens is fitted as Hugin's {} (f{}), to within {:.2f} px{}.", index,
      name_of(camera.lens.model), name_of(fit.lens.model), fit.type.number, fit.worst_pixels,
      stretch < 5e-4
          ? ""
          : fmt::format("; its pixels are {:.2f}% from square, which Hugin cannot describe", 100 * stretch));
}

bool has_keys(std::initializer_list<const Curve*> curves) {
  return std::ranges::any_of(curves, [](const Curve* curve) { return curve->keys().size() > 1; });
}

bool has_keys(const Orientation& angles) {
  return has_keys({&angles.yaw_degrees, &angles.pitch_degrees, &angles.roll_degrees});
}

void note_omissions(const Project& project, Rational time, std::vector<std::string>& notes) {
  const auto any_camera = [&](const auto& has) { return std::ranges::any_of(project.cameras, has); };
  const auto changes = [](const Camera& camera) {
    const Correction& gains = camera.correction;
    return has_keys(camera.orientation) ||
           has_keys({&gains.exposure_stops, &gains.red_gain, &gains.blue_gain, &gains.trim.exposure_stops,
                     &gains.trim.red_gain, &gains.trim.blue_gain});
  };
  std::vector<std::string_view> omitted;
  if (any_camera([](const Camera& camera) { return !camera.strokes.empty() || !camera.bitmaps.empty(); }))
    omitted.emplace_back("painted masks");
  if (!project.seams.keys.empty()) omitted.emplace_back("seams");
  if (project.stitch_distance_metres.at(time) > 0 &&
      any_camera([](const Camera& camera) { return camera.position_metres != Vector{}; }))
    omitted.emplace_back("the cameras' positions, so Hugin stitches at infinity");
  if (has_keys(project.horizon) || has_keys(project.stabilisation.correction) ||
      has_keys(project.output.view) || any_camera(changes))
    omitted.emplace_back("changes over time");
  if (std::ranges::any_of(project.sources, [](const Source& source) { return source.offset_seconds != 0; }))
    omitted.emplace_back("time offsets");
  if (!omitted.empty()) notes.push_back(fmt::format("Not carried over: {}.", fmt::join(omitted, "; ")));
}

}  // namespace

HuginScript write_hugin(const Project& project, Rational time, const ProjectFolder& folder) {
  if (project.cameras.empty()) throw Error("the project has no cameras");
  HuginScript script;
  const Output output = panorama_of(project, script.notes);
  const glm::dmat3 view_from_rig =
      glm::transpose(rotation_of(output.view, time)) * panorama_from_rig(project, time);
  std::string& text = script.text;
  text = "# hugin project file\n#hugin_ptoversion 2\n" + panorama_line(output, time) + "\n# image lines\n";
  std::string variables;
  std::string masks;
  for (int i = 0; i < std::ssize(project.cameras); ++i) {
    const Camera& camera = project.cameras[i];
    hugin::FittedLens fit{};
    try {
      fit = hugin::nearest_lens(camera);
    } catch (const Error& error) {
      throw Error("camera {}: {}", i, error.what());
    }
    script.lens_errors_pixels.push_back(fit.worst_pixels);
    if (fit.lens != camera.lens) script.notes.push_back(fit_note(camera, i, fit));
    text += fmt::format("#-hugin cropFactor=1{}\ni{}{}{} j{} n\"{}\"\n", camera.enabled ? "" : " disabled",
                        geometry_words(camera, fit, view_from_rig, time),
                        colour_words(camera.correction, time), crop_word(fit.type, camera.crop), i,
                        picture_name(project.sources.at(camera.source), folder));
    if (i > 0) variables += fmt::format("v y{0} p{0} r{0}\n", i);
    masks += mask_lines(camera, i, fit.type);
  }
  text += "\n# variables to optimise\n" + variables + "v\n\n# control points\n";
  for (const auto& [first, second, when, origin] : project.control_points) {
    text += fmt::format(
        "c n{} N{}{} t0\n", first.camera, second.camera,
        words({{"x", first.pixel.x}, {"y", first.pixel.y}, {"X", second.pixel.x}, {"Y", second.pixel.y}}));
  }
  text += "\n# masks\n" + masks;
  note_omissions(project, time, script.notes);
  return script;
}

}  // namespace seamline
