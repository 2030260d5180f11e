#include "tests/bench/shoots.h"

#include <tbb/parallel_for.h>

#include "compute/demo/film.h"
#include "compute/media/write/writer.h"
#include "compute/project/project_file.h"
#include "tests/support/room.h"
#include "tests/support/tools.h"

namespace seamline::bench {
namespace {

namespace fs = std::filesystem;

Project rig_of(int count, double scale) {
  std::vector<Camera> cameras;
  const auto scaled = [&](int side) { return static_cast<int>(side * scale); };
  const auto add = [&](Size size, double fov_degrees, glm::dvec3 pose) -> Camera& {
    return cameras.emplace_back(test::camera_of(
        LensModel::equidistant, {scaled(size.width), scaled(size.height)}, fov_degrees, pose));
  };
  if (count == 2) {
    for (const double yaw : {0, 180})
      add({1440, 1440}, 200, {yaw, 0, 0}).crop = {CropShape::circle, 0, 1440 * scale, 0, 1440 * scale};
  } else if (count == 6) {
    for (const double yaw : {0, 120, 240}) {
      add({1280, 720}, 160, {yaw, 35, 0});
      add({1280, 720}, 160, {yaw + 60, -35, 0});
    }
  } else {
    for (int i = 0; i < count; ++i) add({640, 480}, 100, {15.0 * i, 55.0 * (i % 3 - 1), 0});
  }
  Project project = test::on_their_axes(test::project_of(cameras, {scaled(2560), scaled(1280)}), 0.03);
  project.blend = Blend::multiband;
  return project;
}

/// One picture from each camera, which every shoot of that rig shares.
std::vector<fs::path> pictures_of(int count, const fs::path& folder) {
  const Project rig = rig_of(count, 1);
  std::vector<fs::path> paths;
  for (int camera = 0; camera < count; ++camera) {
    const fs::path& path = paths.emplace_back(folder / fmt::format("camera-{}-of-{}.png", camera, count));
    if (exists(path)) continue;
    const demo::Picture picture = demo::film_camera(rig, camera);
    const auto writer =
        Writer::open(Device::open(DeviceChoice::cpu), {.path = path, .size = picture.size, .fastest = true});
    writer->write(Image::borrow(picture.view(), nullptr));
    writer->finish();
  }
  return paths;
}

Source record(const Shoot& shoot, const fs::path& picture, Size size, const fs::path& stem) {
  const auto ffmpeg = [&](const std::string& before, const fs::path& input, const std::string& after) {
    const auto words = [](const std::string& text) {
      return QString::fromStdString(text).split(' ', Qt::SkipEmptyParts);
    };
    test::ffmpeg(words(before) << "-i" << input.c_str() << words(after), stem.parent_path().c_str());
  };
  const std::string name = stem.filename();
  const std::string scaled = fmt::format("-vf scale={}:{}", size.width, size.height);
  if (shoot.recording == Recording::png) {
    ffmpeg("", picture,
           fmt::format("{} -pix_fmt rgb24 -pred paeth -compression_level 1 {}.png", scaled, name));
    for (int i = 0; i < shoot.frames; ++i)
      fs::create_symlink(name + ".png", fmt::format("{}-{:04}.png", stem.string(), i));
    return {.files = {stem.string() + "-%04d.png"}};
  }
  if (shoot.recording == Recording::bayer) {
    // A grey scene's mosaic is its grey picture.
    ffmpeg("", picture, fmt::format("{},loop=9:1 -pix_fmt gray16le -f rawvideo {}.raw", scaled, name));
    return {.files = std::vector<fs::path>(shoot.frames / 10, stem.string() + ".raw"),
            .format = {.pixels = find_pixel_format("bayer_rggb16le"), .size = size}};
  }
  const bool hour = shoot.frames == kHourFrames;
  const int clip_frames = hour ? 60 : 10;
  ffmpeg(
      "-framerate 30", picture,
      fmt::format("{},format=yuv420p,loop={}:1{} -preset ultrafast {} {}-clip.mp4", scaled, clip_frames - 1,
                  hour ? "" : ",noise=c0s=4:c0f=t",
                  shoot.recording == Recording::h264 ? "-c:v libx264" : "-c:v libx265 -pix_fmt yuv420p10le",
                  name));
  // The sound never repeats, so that it fits at one offset only.
  ffmpeg(fmt::format("-stream_loop {}", shoot.frames / clip_frames - 1), name + "-clip.mp4",
         fmt::format("-f lavfi -i anoisesrc=r=8000:n=8000:seed=1:d={} -c:v copy -c:a pcm_mulaw {}.mov",
                     shoot.frames / 30.0, name));
  return {.files = {stem.string() + ".mov"}};
}

}  // namespace

Filmed Shoots::operator[](const Shoot& shoot) const {
  const fs::path folder = absolute(folder_) / fmt::format("survey-{}-{}-{}-{}", shoot.cameras, shoot.frames,
                                                          static_cast<int>(shoot.recording), shoot.scale);
  Filmed filmed{folder / "rig.seamline"};
  if (!exists(filmed.project)) {
    remove_all(folder);
    create_directories(folder);
    const std::vector<fs::path> pictures = pictures_of(shoot.cameras, folder.parent_path());
    Project project = rig_of(shoot.cameras, shoot.scale);
    tbb::parallel_for(0, shoot.cameras, [&](int i) {
      project.sources[i] =
          record(shoot, pictures[i], project.cameras[i].size, folder / fmt::format("camera-{}", i));
    });
    save_project(project, filmed.project);
  }
  const Project project = open_project(filmed.project).project;
  for (const Source& source : project.sources) filmed.files.push_back(source.files.front());
  return filmed;
}

}  // namespace seamline::bench
