#include "tests/walk/shoots.h"

#include <fstream>

#include "app/document/paths.h"
#include "compute/core/geometry.h"
#include "compute/demo/demo.h"
#include "compute/demo/plate.h"
#include "compute/demo/soundscape.h"
#include "tests/frame/shaky.h"
#include "tests/support/scratch.h"
#include "tests/support/tools.h"

namespace seamline::test {
namespace {

namespace fs = std::filesystem;

/// By how many frames each camera was started before the last.
constexpr std::array kEarly{2, 0, 4, 1, 3, 2};

double seconds_of(int frame) {
  return 1.0 * frame / demo::kFrameRate;
}

/// The loop's first frames, uncompressed, from which clips are cut.
class Reel {
 public:
  explicit Reel(Size size) : size_(size) {
    const std::vector<float> sound = demo::soundscape(0);
    scratch_.write("sound", {reinterpret_cast<const char*>(sound.data()), sound.size() * sizeof(float)});
  }

  void add(const std::vector<std::uint8_t>& rgba) {
    pictures_.write(reinterpret_cast<const char*>(rgba.data()), 4L * size_.width * size_.height).flush();
  }

  void cut(const fs::path& file, int first, int end, const QString& recorded) const {
    create_directories(file.parent_path());
    const std::string options = fmt::format(
        "-f rawvideo -pix_fmt rgba -s {}x{} -r {} -i pictures -f f32le -ar {} -ac 2 -i sound "
        "-vf trim=start_frame={}:end_frame={},setpts=PTS-STARTPTS,scale=out_color_matrix=bt709 "
        "-af atrim={}:{},asetpts=PTS-STARTPTS -pix_fmt yuv420p -colorspace bt709 -c:v libx264 -preset "
        "ultrafast -crf 17 -g 12 -c:a aac -aac_coder fast -f mp4",
        size_.width, size_.height, demo::kFrameRate, demo::kSampleRate, first, end, seconds_of(first),
        seconds_of(end));
    ffmpeg(QString::fromStdString(options).split(' ')
               << "-metadata"
               << "creation_time=2026-06-13T" + recorded << to_text(file),
           to_text(scratch_.path()));
  }

 private:
  Size size_;
  Scratch scratch_;
  std::ofstream pictures_{scratch_ / "pictures", std::ios::binary};
};

/// Calls `take` with each of the loop's first frames, as a camera that stands still records it.
void roll(const Camera& camera, int frames, const std::function<void(int, const demo::Picture&)>& take) {
  demo::Plate plate(demo::camera_optics(project_of({camera}, {2, 1}), 0, 0), demo::Moment(0));
  for (int frame = 0; frame < frames; ++frame) {
    if (frame > 0) plate.advance(demo::Moment(seconds_of(frame)));
    take(frame, plate.picture());
  }
}

/// A camera of a rig: off its centre, and with an exposure and a vignette of its own.
Camera mounted(Camera camera, int index) {
  const glm::dvec3 ahead = rotation_of(camera.orientation, 0)[2];
  camera.position_metres = Vector{ahead.x, ahead.y, ahead.z} * 0.02;
  camera.correction = {0.08 * (index % 3 - 1), 1 + 0.02 * (index % 2), 1.0, {1, -0.15, 0, 0}};
  return camera;
}

glm::vec4 sample(const demo::Picture& panorama, const glm::vec3& ray) {
  const auto [width, height] = panorama.size;
  const glm::vec2 place = (glm::vec2(std::atan2(ray.x, ray.z) / 2, std::asin(std::clamp(ray.y, -1.F, 1.F))) /
                               static_cast<float>(kernels::kPi) +
                           0.5F) *
                              glm::vec2(width, height) -
                          0.5F;
  const glm::ivec2 corner(floor(place));
  const glm::vec2 part = place - floor(place);
  const auto at = [&, width = width, height = height](int right, int down) {
    const std::size_t row = std::clamp(corner.y + down, 0, height - 1);
    const std::uint8_t* pixel = &panorama.rgba[4 * (row * width + (corner.x + right + width) % width)];
    return glm::vec4(pixel[0], pixel[1], pixel[2], pixel[3]);
  };
  return mix(mix(at(0, 0), at(1, 0), part.x), mix(at(0, 1), at(1, 1), part.x), part.y);
}

/// The ray of each pixel of two fisheyes side by side; none outside their circles.
std::vector<std::optional<glm::vec3>> fisheye_rays(int side) {
  const Project rig = two_fisheyes(side);
  const std::array lenses{camera_geometry(rig, 0, 0), camera_geometry(rig, 1, 0)};
  std::vector<std::optional<glm::vec3>> rays;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < 2 * side; ++x) {
      // The circles stop short of the picture's edges.
      const double middle = (side - 1) / 2.0;
      const Point offset = (Point{1.0 * (x % side), 1.0 * y} - Point{middle, middle}) * 1.02;
      const auto ray = unproject(lenses.at(x / side), Point{middle, middle} + offset * 1.02);
      rays.emplace_back();
      if (ray && length(offset) < side / 2.0) rays.back() = normalize(glm::vec3(ray->x, ray->y, ray->z));
    }
  }
  return rays;
}

}  // namespace

fs::path film_cards(const fs::path& folder) {
  constexpr std::array<glm::dvec3, 6> kPoses{
      {{0, 1, -1}, {91, -1, 90}, {179, 0, 1}, {-90, 1, 89}, {90, 89, 0}, {90, -88, 0}}};
  for (int i = 0; i < std::ssize(kPoses); ++i) {
    const fs::path card = folder / "cards" / std::string(1, static_cast<char>('A' + i)) / "DCIM/100GOPRO";
    const auto clip = [&](int take) { return card / fmt::format("GOPR{:04}.MP4", 37 * i + 11 + take); };
    if (exists(clip(1))) continue;
    const Size size{400, 300};
    Reel reel(size);
    roll(mounted(camera_of(LensModel::equidistant, size, 140, kPoses.at(i)), i),
         kSecondTake.first + kSecondTake.count,
         [&](int, const demo::Picture& picture) { reel.add(picture.rgba); });
    for (const int take : {0, 1}) {
      const auto [first, count] = take == 0 ? kFirstTake : kSecondTake;
      reel.cut(clip(take), first - kEarly.at(i), first + count,
               QString("10:%1:0%2Z").arg(20 + 7 * take).arg(i));
    }
  }
  return folder / "cards";
}

fs::path film_walk(const fs::path& folder, int detail) {
  fs::path file = folder / "walk/360_0042.MP4";
  if (exists(file)) return file;
  const int side = 400 * detail;
  const std::vector<std::optional<glm::vec3>> rays = fisheye_rays(side);
  const Shake shake{.seed = 5, .degrees = 2.5, .lean_degrees = 7};
  const glm::dmat3 to_front = rotation_of({-angles_of(shake.attitude(0)).x}, 0);
  Reel reel({2 * side, side});
  std::vector<std::uint8_t> rgba(4 * rays.size());
  // Turning one panorama is far quicker than tracing every frame.
  roll(camera_of(LensModel::equirectangular, {2 * side, side}, 360), kWalk.count,
       [&](int frame, const demo::Picture& panorama) {
         const glm::mat3 attitude(to_front * shake.attitude(seconds_of(frame)));
         for (std::size_t i = 0; i < rays.size(); ++i) {
           const glm::vec4 colour = rays[i] ? sample(panorama, attitude * *rays[i]) : glm::vec4(0);
           for (int c = 0; c < 4; ++c) rgba[4 * i + c] = static_cast<std::uint8_t>(colour[c]);
         }
         reel.add(rgba);
       });
  reel.cut(file, 0, kWalk.count, "11:05:00Z");
  return file;
}

fs::path film_match(const fs::path& folder, int detail) {
  const glm::dmat3 lean = rotation_of({0.0, 0.0, 4.0}, 0);
  for (const auto& [i, name] : {std::pair(0, "left"), {1, "middle"}, {2, "right"}}) {
    const fs::path file = folder / "match" / fmt::format("{}.mp4", name);
    if (exists(file)) continue;
    const Size size{480 * detail, 270 * detail};
    const glm::dvec3 pose = angles_of(lean * rotation_of({58.0 * (i - 1), -7.0}, 0));
    const int end = kMatch.first + kMatch.count;
    Reel reel(size);
    roll(mounted(camera_of(LensModel::rectilinear, size, 88, pose), i), end,
         [&](int, const demo::Picture& picture) { reel.add(picture.rgba); });
    reel.cut(file, kMatch.first - kEarly.at(i), end, "15:00:00Z");
  }
  return folder / "match";
}

}  // namespace seamline::test
