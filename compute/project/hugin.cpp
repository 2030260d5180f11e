#include "compute/project/hugin.h"

#include <algorithm>
#include <glm/trigonometric.hpp>
#include <numeric>
#include <set>

#include "compute/core/error.h"
#include "compute/core/geometry.h"
#include "compute/core/limits.h"
#include "compute/core/names.h"
#include "compute/project/emor.h"
#include "compute/project/hugin_script.h"

namespace seamline {
namespace {

namespace fs = std::filesystem;
using hugin::Line;
using Notes = std::vector<std::string>;

void note_once(Notes& notes, std::string note) {
  if (std::ranges::find(notes, note) == notes.end()) notes.push_back(std::move(note));
}

struct LensType {
  int number;
  LensModel model;
  CropShape crop;
};

constexpr auto kLensTypes = std::to_array<LensType>({
    {0, LensModel::rectilinear, CropShape::rectangle},
    {1, LensModel::cylindrical, CropShape::rectangle},
    {2, LensModel::equidistant, CropShape::circle},
    {3, LensModel::equidistant, CropShape::rectangle},
    {4, LensModel::equirectangular, CropShape::rectangle},
    {8, LensModel::orthographic, CropShape::circle},
    {10, LensModel::stereographic, CropShape::rectangle},
    {20, LensModel::thoby, CropShape::circle},
    {21, LensModel::equisolid, CropShape::rectangle},
});

/// In the order of the p line's numbers, which are not the lenses'.
constexpr std::array kProjections{Projection::rectilinear, Projection::cylindrical, Projection::equirect,
                                  Projection::fisheye, Projection::stereographic};

LensType lens_type(const Line& image, Notes& notes) {
  const int number = image.whole("f", 0);
  const auto* type = std::ranges::find(kLensTypes, number, &LensType::number);
  if (type != kLensTypes.end()) return *type;
  const std::string unknown = fmt::format("Hugin has no lens type f{}", number);
  constexpr std::string_view kCure = "for an equisolid fisheye, change it to f21";
  if (image.number("v") >= 180) image.fail(fmt::format("{}; {}", unknown, kCure));
  note_once(notes, fmt::format("{} and takes it as rectilinear, as is done here; {}.", unknown, kCure));
  return kLensTypes[0];
}

/// The field of view spans the file's whole width, so with two circles side by side it passes the fold
/// of the lens's curve. Hugin goes on using the formula there.
double focal_pixels(const Line& image, LensModel model, int width) {
  const double degrees = image.number("v");
  double radius = kernels::lens_radius<double>({.model = model}, glm::radians(degrees / 2));
  if (model == LensModel::orthographic && degrees > 180) radius = 2 - radius;  // Mirrored, to go on rising.
  const double widest = model == LensModel::rectilinear     ? 180
                        : model == LensModel::stereographic ? 360
                                                            : 1440;
  if (!(degrees > 0 && degrees < widest && radius > 0)) {
    image.fail(fmt::format("the {} lens cannot have a field of view (v) of {:g}°", name_of(model), degrees));
  }
  return width / 2.0 / radius;
}

Crop read_crop(const Line& image, CropShape shape) {
  const std::string_view key = image.has("S") ? "S" : "C";
  if (!image.has(key)) return {};
  const std::vector<double> sides = image.numbers(key);
  if (sides.size() != 4) image.fail(fmt::format("the crop ({}) must be left,right,top,bottom", key));
  const Crop box{shape, sides[0], sides[1], sides[2], sides[3]};
  if (box.right <= box.left || box.bottom <= box.top) return {};
  if (shape != CropShape::circle) return box;
  const Point centre{(box.left + box.right) / 2, (box.top + box.bottom) / 2};
  const double radius = std::min(box.right - box.left, box.bottom - box.top) / 2;
  return {shape, centre.x - radius, centre.x + radius, centre.y - radius, centre.y + radius};
}

Correction read_correction(const Line& image, double panorama_exposure, Notes& notes) {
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
    note_once(notes, "Vignetting correction from a flat-field picture is left out.");
  }
  return correction;
}

Camera read_camera(const Line& image, double panorama_exposure, Notes& notes) {
  const auto value = [&](std::string_view key) { return image.number(key, 0); };
  const Size size{image.whole("w"), image.whole("h")};
  const LensType type = lens_type(image, notes);
  return {.enabled = !image.disabled,
          .size = size,
          .lens = {.model = type.model,
                   .focal_pixels = focal_pixels(image, type.model, size.width),
                   .shift_pixels = {value("d"), value("e")},
                   .shear_pixels = {value("g"), value("t")},
                   .radial = {value("a"), value("b"), value("c")}},
          .orientation = {value("y"), value("p"), value("r")},
          .translation = {{value("TrX"), value("TrY"), value("TrZ")}, value("Tpy"), value("Tpp")},
          .crop = read_crop(image, type.crop),
          .correction = read_correction(image, panorama_exposure, notes)};
}

bool is_windows_absolute(std::string_view name) {
  return name.starts_with("\\\\") ||
         (name.size() > 2 && name[1] == ':' && (name[2] == '\\' || name[2] == '/'));
}

/// A Windows drive does not exist here, so its pictures are looked for beside the project: below it as
/// they were below the folder that they shared, or else by name alone. Cameras often give their files the
/// same names, and then only the folders tell them apart.
std::vector<fs::path> image_files(const std::vector<Line>& images, const ProjectFolder& folder,
                                  Notes& notes) {
  std::vector<std::string> names;
  std::set<std::string> on_drives;
  for (const Line& image : images) {
    std::string& name = names.emplace_back(image.text("n"));
    if (!ProjectFolder::is_path(name)) image.fail("n is not a file's path");
    std::ranges::replace(name, '\\', '/');
    if (is_windows_absolute(image.text("n"))) on_drives.insert(name);
  }
  std::size_t shared = 0;
  if (!on_drives.empty()) {
    notes.emplace_back("Pictures named by Windows paths are looked for beside the project.");
    const std::string& first = *on_drives.begin();
    shared = std::string(first.begin(), std::ranges::mismatch(first, *on_drives.rbegin()).in1).rfind('/') + 1;
  }
  const auto locate = [&](const std::string& name) {
    if (!on_drives.contains(name)) return folder.resolve(name);
    const fs::path below = folder.resolve("./" + name.substr(shared));
    const auto namesakes = std::ranges::count_if(
        on_drives, [&](const fs::path& other) { return other.filename() == below.filename(); });
    std::error_code error;
    return namesakes > 1 || fs::exists(below, error) ? below : folder.resolve(below.filename());
  };
  std::vector<fs::path> files(names.size());
  std::ranges::transform(names, files.begin(), locate);
  return files;
}

/// A file that is named twice is one source.
int add_source(Project& project, const fs::path& file) {
  const Source source{.files = {file}};
  const auto index = std::ranges::find(project.sources, source) - project.sources.begin();
  if (index == std::ssize(project.sources)) project.sources.push_back(source);
  return static_cast<int>(index);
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
  for (const Line& line : script.masks) {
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

/// Hugin rounds an odd width up. It also lets a canvas run past the poles, where ours would be stretched.
void fit_sphere(Size& size, double degrees, Notes& notes) {
  size.width += size.width % 2;
  const double excess = size.height - size.width * 180 / degrees;
  if (!(excess > 0.01 && excess < size.height)) return;
  size.height -= 2 * static_cast<int>(std::ceil(excess / 2));
  notes.push_back(fmt::format("The panorama ran past the poles, so it is trimmed to {} rows.", size.height));
}

/// Absent if the line asks for a projection that Seamline lacks.
std::optional<Output> read_output(const Line& panorama, Notes& notes) {
  const int number = panorama.whole("f", 2);
  if (number < 0 || number >= std::ssize(kProjections)) {
    notes.push_back(fmt::format(
        "The panorama's projection (f{}) is replaced by the whole equirectangular sphere.", number));
    return std::nullopt;
  }
  Output output{.size = {panorama.whole("w"), panorama.whole("h")}, .projection = kProjections.at(number)};
  const double degrees = std::min(panorama.number("v"), max_fov_degrees(output.projection));
  output.fov_degrees = degrees;
  if (panorama.has("S") &&
      panorama.numbers("S") != std::vector<double>{0, 1.0 * output.size.width, 0, 1.0 * output.size.height}) {
    notes.emplace_back("The panorama's crop is ignored: the whole canvas is rendered.");
  }
  if (output.projection == Projection::equirect) fit_sphere(output.size, degrees, notes);
  return output;
}

}  // namespace

OpenedProject read_hugin(std::string_view text, const ProjectFolder& folder) {
  const hugin::Script script = hugin::parse_script(text);
  Project project;
  Notes notes;
  const double exposure = script.panorama ? script.panorama->number("E", 0) : 0;
  const std::vector<fs::path> files = image_files(script.images, folder, notes);
  for (std::size_t i = 0; i < script.images.size(); ++i) {
    project.cameras.push_back(read_camera(script.images[i], exposure, notes));
    project.cameras.back().source = add_source(project, files[i]);
  }
  add_masks(script, project.cameras);
  const auto output = script.panorama ? read_output(*script.panorama, notes) : std::nullopt;
  project.output = output.value_or(Output{.size = detail_size(project, {})});
  return {std::move(project), std::move(notes), true};
}

}  // namespace seamline
