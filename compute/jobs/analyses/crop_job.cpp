#include "compute/jobs/analyses/crop_job.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <set>

#include "compute/core/geometry.h"
#include "compute/core/names.h"
#include "compute/masks/shot/blend_weights.h"

namespace seamline {
namespace {

using kernels::kPi;

constexpr int kColumns = 2880;
constexpr int kRows = kColumns / 2;
constexpr double kCell = kPi / kRows;
/// In cells. A notch between two cameras may reach a little further than the samples show.
constexpr double kMargin = 1.5;
/// A cylinder stretches without bound, so that a sliver near a pole would be the largest picture.
constexpr double kCylinderReach = kPi / 3;

/// Which cells of an equirectangular grid about the output's view are covered.
class CoveredCells {
 public:
  CoveredCells(const std::shared_ptr<Device>& device, const Project& project)
      : whole_{.size = {kColumns, kRows}, .view = project.output.view, .sampling = Sampling::bilinear} {
    const Project flat = weighing_project(project);
    const std::vector<Image> frames(flat.sources.size(), flat_picture(device, {255, 255, 255}));
    const Image target = Image::allocate(device, {whole_.size, PixelFormat::rgba});
    Stitcher stitcher(device);
    stitcher.stitch(flat, whole_, 0, frames, target);
    stitcher.queue().wait();
    const Image picture = to_host(device, target);
    for (int y = 0; y < kRows; ++y) {
      const std::uint8_t* row = picture.view().row(0, y);
      for (int x = 0; x < kColumns; ++x) cells_[y * kColumns + x] = row[4 * x + 3] == 255 ? 1 : 0;
    }
  }

  /// Columns wrap.
  [[nodiscard]] bool has(int x, int y) const { return cells_[y * kColumns + x % kColumns] != 0; }

  /// A large rectangle can only lose its cover if the rim enters it, so it is enough to move the rim.
  void follow_motion(const Project& project, const Progress& progress) {
    const std::vector<Rational> times = moving_times(project);
    if (times.empty()) return;
    const std::vector<Vector> rim = rim_directions(project);
    std::set<std::array<int, 3>> tried;
    for (int i = 0; i < std::ssize(times) && !rim.empty(); ++i) {
      progress.step(i, std::ssize(times));
      const glm::dquat turn(panorama_from_rig(project, times[i]) *
                            glm::transpose(panorama_from_rig(project, 0)));
      const glm::ivec3 rounded(glm::round(glm::dvec3(turn.x, turn.y, turn.z) * (4 / kCell)));
      if (!tried.insert({rounded.x, rounded.y, rounded.z}).second) continue;
      const auto view = view_geometry(project, whole_, times[i]);
      for (const Vector& direction : rim) {
        const Point cell = equirect_pixel(view, direction) + Point{0.5, 0.5};
        cells_[std::clamp(static_cast<int>(cell.y), 0, kRows - 1) * kColumns +
               static_cast<int>(cell.x) % kColumns] = 0;
      }
    }
  }

 private:
  /// The keys of the horizon and the stabilisation, and steps between those that are far apart.
  static std::vector<Rational> moving_times(const Project& project) {
    std::set<Rational> times;
    for (const Orientation* angles : {&project.horizon, &project.stabilisation.correction}) {
      for (const Curve* curve : {&angles->yaw_degrees, &angles->pitch_degrees, &angles->roll_degrees}) {
        const std::vector<Key>& keys = curve->keys();
        for (std::size_t i = 0; i < keys.size(); ++i) {
          times.insert(keys[i].time);
          if (i == 0) continue;
          const Rational span = keys[i].time - keys[i - 1].time;
          const auto steps = static_cast<int>(std::min(span.to_double() * 15, 1000.0));
          for (int step = 1; step < steps; ++step)
            times.insert(Rational::from_seconds(keys[i].time.to_double() - span.to_double() * step / steps));
        }
      }
    }
    return {times.begin(), times.end()};
  }

  /// Of the bare cells beside covered ones, in the rig's frame.
  [[nodiscard]] std::vector<Vector> rim_directions(const Project& project) const {
    const auto view = view_geometry(project, whole_, 0);
    std::vector<Vector> rim;
    for (int y = 0; y < kRows; ++y) {
      for (int x = 0; x < kColumns; ++x) {
        if (has(x, y)) continue;
        if (has(x + 1, y) || has(x + kColumns - 1, y) || has(x, std::max(y - 1, 0)) ||
            has(x, std::min(y + 1, kRows - 1))) {
          view_direction(view, Point{1.0 * x, 1.0 * y}, rim.emplace_back());
        }
      }
    }
    return rim;
  }

  Output whole_;
  std::vector<std::uint8_t> cells_ = std::vector<std::uint8_t>(std::size_t{kColumns} * kRows);
};

/// In the output's focal lengths, from the middle of its view: to the right, and up.
struct Rectangle {
  double x = 0, y = 0, width = 0, height = 0;
  [[nodiscard]] double area() const { return width * height; }
};

/// Calls `use` with every covered rectangle that cannot grow sideways or up.
void each_rectangle(const CoveredCells& coverage, Projection projection, const auto& use) {
  const auto level_of = [&](double row) {
    const double latitude = kPi / 2 - row * kCell;
    return projection == Projection::equirect
               ? latitude
               : std::tan(std::clamp(latitude, -kCylinderReach, kCylinderReach));
  };
  std::vector<double> tops(kRows);
  for (int y = 0; y < kRows; ++y) tops[y] = level_of(y == 0 ? 0 : y + kMargin);

  std::vector<int> heights(kColumns);
  std::vector<std::pair<int, int>> open;  // A first column and a height.
  for (int y = 0; y < kRows; ++y) {
    for (int x = 0; x < kColumns; ++x) heights[x] = coverage.has(x, y) ? heights[x] + 1 : 0;
    const double bottom = level_of(y == kRows - 1 ? kRows : y + 1 - kMargin);
    const auto offer = [&](double middle, double width, int height) {
      const double top = tops[y + 1 - height];
      if (width > 0 && top > bottom) use(Rectangle{middle, (top + bottom) / 2, width, top - bottom});
    };
    // Only a ring spans the lowest column, so the walk starts and ends there.
    const auto lowest = static_cast<int>(std::ranges::min_element(heights) - heights.begin());
    if (heights[lowest] > 0) offer(0, 2 * kPi, heights[lowest]);
    open.assign(1, {lowest, heights[lowest]});
    for (int x = lowest + 1; x <= lowest + kColumns; ++x) {
      const int height = heights[x % kColumns];
      int first = x;
      for (; open.back().second > height; open.pop_back()) {
        first = open.back().first;
        const double middle = (first + x) * kCell / 2 - kPi;
        offer(middle > kPi ? middle - 2 * kPi : middle, (x - first - 2 * kMargin) * kCell,
              open.back().second);
      }
      if (open.back().second < height) open.emplace_back(first, height);
    }
  }
}

/// The largest part of `room` that suits the options, as near to the middle of the view as it can lie.
Rectangle fitted(const Rectangle& room, const CropOptions& options) {
  Rectangle part = room;
  if (options.degrees) part.width = glm::radians(*options.degrees);
  if (options.size) {
    const double aspect = static_cast<double>(options.size->width) / options.size->height;
    if (!options.degrees) part.width = std::min(room.width, room.height * aspect);
    part.height = part.width / aspect;
  }
  const glm::dvec2 slack = glm::dvec2(room.width - part.width, room.height - part.height) / 2.0;
  if (std::min(slack.x, slack.y) < -1e-9) return {};
  part.x -= std::copysign(std::min(slack.x, std::abs(room.x)), room.x);
  part.y -= std::copysign(std::min(slack.y, std::abs(room.y)), room.y);
  return part;
}

Output output_for(Output output, const Rectangle& crop, std::optional<Size> size) {
  const double degrees = glm::degrees(crop.width);
  const double pixels = output.size.width * degrees / output.fov_degrees.at(0);
  const int width = size ? size->width : 4 * std::max(1, static_cast<int>(std::lround(pixels / 4)));
  const double scale = crop.width / width;
  // The horizon falls between two rows, as tags and other programs need.
  const auto whole = [&](double level) { return static_cast<int>(std::floor(level / scale + 1e-6)); };
  const int above = whole(crop.y + crop.height / 2);
  const int height = size ? size->height : std::max(2, (above + whole(crop.height / 2 - crop.y)) / 2 * 2);
  output.size = {width, height};
  output.rise = (size ? std::round(crop.y / scale) : above - height / 2.0) / height;
  output.fov_degrees = std::min(degrees, 360.0);
  const glm::dvec3 angles = angles_of(rotation_of(output.view, 0) * rotation_of({glm::degrees(crop.x)}, 0));
  const glm::dvec3 tidy = glm::round(angles * 1000.0) / 1000.0 + 0.0;
  output.view = {tidy.x, tidy.y, tidy.z};
  return output;
}

}  // namespace

Output cropped_to_coverage(const std::shared_ptr<Device>& device, const Project& project,
                           const CropOptions& options, const Progress& progress) {
  validate(project);
  const Output& output = project.output;
  if (output.projection != Projection::equirect && output.projection != Projection::cylindrical) {
    throw Error(
        "only an equirectangular or cylindrical panorama can be cropped to what is covered, not a {} one",
        name_of(output.projection));
  }
  for (const Curve* curve : {&output.view.yaw_degrees, &output.view.pitch_degrees, &output.view.roll_degrees,
                             &output.fov_degrees}) {
    if (!curve->keys().empty()) throw Error("the output's view has keys; remove them before cropping");
  }
  CoveredCells coverage(device, project);
  coverage.follow_motion(project, progress);
  progress.check();

  Rectangle best;
  double widest = 0;
  each_rectangle(coverage, output.projection, [&](const Rectangle& room) {
    widest = std::max(widest, room.width);
    const Rectangle part = fitted(room, options);
    const double gain = part.area() - best.area();
    if (gain > 1e-9 || (gain > -1e-9 && std::hypot(part.x, part.y) < std::hypot(best.x, best.y))) best = part;
  });
  if (widest == 0) throw Error("there is nothing to crop to: no part of the panorama is covered throughout");
  if (best.area() == 0 && options.degrees) {
    throw Error("the cameras leave holes in any such picture {:g}° wide; at most {:.0f}° are covered",
                *options.degrees, std::floor(glm::degrees(widest)));
  }
  return output_for(output, best, options.size);
}

}  // namespace seamline
