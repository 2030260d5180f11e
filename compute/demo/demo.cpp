#include "compute/demo/demo.h"

#include <tbb/parallel_for.h>

#include <bit>

#include "compute/demo/plate.h"
#include "compute/demo/soundscape.h"
#include "compute/device/convert.h"
#include "compute/media/write/writer.h"
#include "compute/project/project_file.h"

namespace seamline::demo {
namespace {

namespace fs = std::filesystem;

/// In the order in which they appear. The cameras' come first.
constexpr std::array kFileNames{"camera-0.mp4",       "camera-1.mp4",       "camera-2.mp4",
                                "camera-3.mp4",       "truth-panorama.png", "truth-distance.pfm",
                                "truth-rig.seamline", kProjectName};
enum : std::size_t { kPanoramaFile = 4, kDistanceFile, kRigFile, kProjectFile };

/// The work of lighting the scene, of a camera's first picture and of the truth, counted in later frames.
constexpr int kSceneSteps = 20;
constexpr int kPlateSteps = 15;
constexpr int kTruthSteps = 25;

/// Takes pictures to a file.
class Recorder {
 public:
  Recorder(const std::shared_ptr<Device>& device, const WriterOptions& options)
      : writer_(Writer::open(device, options)), queue_(device->make_queue()), pool_(device) {}

  void add(const Picture& picture) {
    const Image image = pool_.acquire(writer_->format());
    convert(*queue_, Image::borrow(picture.view(), nullptr), image);
    queue_->wait();
    writer_->write(image);
  }
  void finish() { writer_->finish(); }

 private:
  std::unique_ptr<Writer> writer_;
  std::unique_ptr<Queue> queue_;
  ImagePool pool_;
};

WriterOptions video_options(const Camera& camera, const AtomicFile& file) {
  auto play = [loop = soundscape(camera.orientation.yaw_degrees.at(0)),
               next = std::size_t{0}](std::span<float> samples) mutable {
    for (float& sample : samples) sample = loop[next++ % loop.size()];
  };
  return {.path = file.temporary(),
          .overwrite = Overwrite::allow,
          .size = camera.size,
          .rate = kFrameRate,
          .settings = {.quality = 72},
          .sound = SoundTrack{kSampleRate, 2, std::move(play)},
          .fastest = true,
          .keyframe_interval = kFrameRate};
}

/// PFM's rows run from the bottom, and the sign of its scale gives the byte order.
void write_distances(const Picture& picture, AtomicFile& file) {
  const auto [width, height] = picture.size;
  file.write(
      fmt::format("Pf\n{} {}\n{}.0\n", width, height, std::endian::native == std::endian::little ? -1 : 1));
  for (std::size_t y = height; y-- > 0;) {
    file.write({reinterpret_cast<const char*>(&picture.distance_metres[y * width]), sizeof(float) * width});
  }
  file.close();
}

void write_truth(const std::shared_ptr<Device>& device, const Project& project, std::span<AtomicFile> files,
                 const Progress& progress) {
  Output output = project.output;
  output.size = {output.size.width / 2, output.size.height / 2};
  const Picture truth = film_panorama(project, output, 0, progress);
  Recorder still(device, {.path = files[kPanoramaFile].temporary(),
                          .overwrite = Overwrite::allow,
                          .size = output.size,
                          .settings = {.pixels = PixelFormat::rgb24},
                          .sphere_degrees = 360,
                          .fastest = true});
  still.add(truth);
  still.finish();
  write_distances(truth, files[kDistanceFile]);
  save_project(project, files[kRigFile].temporary());
}

/// Fills the files' temporaries, and commits none.
void fill(std::span<AtomicFile> files, const Options& options, const Progress& progress) {
  Project project = rig(options.camera_size);
  const int cameras = static_cast<int>(project.cameras.size());
  int done = 0;
  const int total = kSceneSteps + cameras * kPlateSteps + options.frames + kTruthSteps;
  const auto advance = [&](int steps) { progress.step(done += steps, total); };
  advance(0);
  const auto device = Device::open(DeviceChoice::cpu);
  std::vector<Recorder> recorders;
  for (int i = 0; i < cameras; ++i) {
    project.sources[i].files = {absolute(files[i].target()).lexically_normal()};
    recorders.emplace_back(device, video_options(project.cameras[i], files[i]));
  }
  Scene::get(progress);
  advance(kSceneSteps);

  std::vector<Plate> plates;
  for (int i = 0; i < cameras; ++i) {
    plates.emplace_back(camera_optics(project, i, 0), Moment(0), progress);
    advance(kPlateSteps);
  }
  for (int frame = 0; frame < options.frames; ++frame) {
    const Moment moment(static_cast<double>(frame) / kFrameRate);
    tbb::parallel_for(0, cameras, [&](int i) {
      if (frame > 0) plates[i].advance(moment);
      recorders[i].add(plates[i].picture());
    });
    advance(1);
  }
  for (Recorder& recorder : recorders) recorder.finish();

  write_truth(device, project, files, progress);
  save_project(project, files[kProjectFile].temporary());
  advance(kTruthSteps);
}

}  // namespace

fs::path write(const fs::path& folder, const Options& options, const Progress& progress) {
  std::error_code error;
  create_directories(folder, error);
  if (error) throw Error("cannot make the folder {}: {}", folder.string(), error.message());
  std::vector<AtomicFile> files;
  files.reserve(kFileNames.size());
  for (const char* name : kFileNames) {
    files.emplace_back(folder / name, options.overwrite ? Overwrite::allow : Overwrite::refuse);
  }
  try {
    fill(files, options, progress);
  } catch (const Error& failure) {
    // The writers know only the hidden names.
    std::string message = failure.what();
    for (const AtomicFile& file : files) {
      const std::string hidden = file.temporary().string();
      if (const auto at = message.find(hidden); at != std::string::npos) {
        message.replace(at, hidden.size(), file.target().string());
      }
    }
    throw Error(message);
  }
  for (AtomicFile& file : files) file.commit();
  return folder / kProjectName;
}

}  // namespace seamline::demo
