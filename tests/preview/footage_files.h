// Analytic scenes as files that a preview can open.
#pragma once

#include <fmt/core.h>

#include "compute/media/write/writer.h"
#include "tests/support/scene.h"

namespace seamline::test {

struct Take {
  std::string suffix = ".png";
  int frames = 1;
  std::function<Scene(int frame)> scene;   ///< An empty scene repeats the last picture.
  WriterOptions options{.fastest = true};  ///< But for the path and the size.
};

/// Gives each camera of project_of() a file in `folder`.
inline std::shared_ptr<const Project> record(Project project, const std::filesystem::path& folder,
                                             const Take& take) {
  for (int camera = 0; camera < std::ssize(project.cameras); ++camera) {
    WriterOptions options = take.options;
    options.path = folder / fmt::format("camera-{}{}", camera, take.suffix);
    options.size = project.cameras[camera].size;
    const auto writer = Writer::open(Device::open(DeviceChoice::cpu), options);
    const ImageFormat& format = writer->format();
    Image picture;
    for (int frame = 0; frame < take.frames; ++frame) {
      if (const Scene scene = take.scene(frame))
        picture = film(project, camera, scene, format.pixels, format.colour);
      writer->write(picture);
    }
    writer->finish();
    project.sources[camera].files = {options.path};
  }
  return std::make_shared<const Project>(std::move(project));
}

inline std::shared_ptr<const Project> record_still(const Project& project,
                                                   const std::filesystem::path& folder, const Scene& scene) {
  return record(project, folder, {.scene = [&](int) { return scene; }});
}

inline std::shared_ptr<const Project> edited(Project project, const std::function<void(Project&)>& change) {
  change(project);
  return std::make_shared<const Project>(std::move(project));
}

}  // namespace seamline::test
