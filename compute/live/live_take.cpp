#include "compute/live/live_take.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "compute/core/atomic_file.h"

namespace seamline {
namespace {

namespace fs = std::filesystem;

fs::path make_folder() {
  std::string name = (fs::temp_directory_path() / "seamline-take-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) throw_write_error(name, errno);
  return name;
}

std::vector<LiveFrame> collect(const LiveRig& rig, int count, Rational step_seconds,
                               const Progress& progress) {
  std::vector<LiveFrame> frames;
  const Rational start = rig.now();
  for (int i = 0; i < count; ++i) {
    rig.wait_until(start + step_seconds * i, progress.stop);
    progress.check();
    frames.push_back(rig.read(rig.now()));
    progress.step(i + 1, count);
  }
  return frames;
}

void append(std::ofstream& file, const ImageView& view) {
  for (int plane = 0; plane < describe(view.format.pixels).plane_count(); ++plane) {
    for (int y = 0; y < view.format.rows(plane); ++y)
      file.write(reinterpret_cast<const char*>(view.row(plane, y)), view.format.row_bytes(plane));
  }
}

FormatOverride description_of(const ImageFormat& format, FormatOverride own, Rational rate) {
  own.pixels = format.pixels;
  own.size = format.size;
  own.rate = rate;
  own.matrix = format.colour.matrix;
  own.range = format.colour.range;
  own.transfer = format.colour.transfer;
  own.primaries = format.colour.primaries;
  own.siting = format.colour.siting;
  own.stride_bytes = 0;
  own.header_bytes = 0;
  return own;
}

}  // namespace

LiveTake::LiveTake(const LiveRig& rig, const Project& project, int count, Rational step_seconds,
                   const Progress& progress)
    : project_(project) {
  const std::vector<LiveFrame> frames = collect(rig, count, step_seconds, progress);
  const auto was_live = [&](std::size_t source) {
    return std::ranges::all_of(frames, [&](const LiveFrame& frame) {
      return frame.pictures.size() == project.sources.size() && frame.pictures[source] &&
             frame.health[source] > 0.5F &&
             frame.pictures[source].format() == frames.front().pictures[source].format();
    });
  };
  for (int i = 0; i < std::ssize(project_.cameras); ++i) {
    Camera& camera = project_.cameras[i];
    if (!camera.enabled || was_live(camera.source)) continue;
    camera.enabled = false;
    absent_cameras_.push_back(i);
  }
  if (std::ranges::none_of(project_.cameras, &Camera::enabled)) throw Error("no camera is live");

  folder_ = make_folder();
  try {
    for (std::size_t i = 0; i < project_.sources.size(); ++i) {
      Source& source = project_.sources[i];
      source = {.files = {folder_ / fmt::format("camera{}.raw", i)}, .format = source.format};
      if (!was_live(i)) continue;
      const Rational rate = step_seconds > 0 ? 1 / step_seconds : rig.rate();
      source.format = description_of(frames.front().pictures[i].format(), source.format, rate);
      std::ofstream file(source.files.front(), std::ios::binary);
      for (const LiveFrame& frame : frames) {
        progress.check();
        append(file, to_host(rig.device(), frame.pictures[i]).view());
      }
      if (!file.flush()) throw_write_error(source.files.front(), errno);
    }
  } catch (...) {
    std::error_code ignored;
    remove_all(folder_, ignored);
    throw;
  }
}

LiveTake::~LiveTake() {
  std::error_code ignored;
  remove_all(folder_, ignored);
}

}  // namespace seamline
