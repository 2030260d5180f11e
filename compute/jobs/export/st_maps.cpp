#include "compute/jobs/export/st_maps.h"

#include "compute/core/geometry.h"
#include "compute/device/cpu/cpu_device.h"
#include "compute/jobs/export/export_files.h"
#include "compute/masks/shot/blend_weights.h"

namespace seamline {
namespace {

constexpr Point kNowhere{-1, -1};

/// `weights` is gbrp16, with the camera's weight in every channel, and `map` is gbrapf32.
void fill_map(const Project& project, int camera, Rational time, const ImageView& weights,
              const ImageView& map, const std::stop_token& stop) {
  const kernels::View<double> view = view_geometry(project, project.output, time);
  const kernels::Camera<double> geometry = camera_geometry(project, camera, time);
  const Size size = project.cameras[camera].size;
  const auto& channels = describe(map.format.pixels).components;
  cpu::share_out({1, view.height}, {1, 8}, [&](const Work& work) {
    for (int y = work.begin_y; y < work.end_y && !stop.stop_requested(); ++y) {
      const auto* weight = reinterpret_cast<const std::uint16_t*>(weights.row(0, y));
      const auto row = [&](int channel) {
        return reinterpret_cast<float*>(map.row(channels.at(channel).plane, y));
      };
      const std::array rows{row(0), row(1), row(2), row(3)};
      for (int x = 0; x < view.width; ++x) {
        Vector direction;
        Point pixel;
        const bool seen = view_direction(view, Point{1.0 * x, 1.0 * y}, direction) &&
                          kernels::project(geometry, direction, pixel);
        const Point st =
            seen ? Point{(pixel.x + 0.5) / size.width, 1 - (pixel.y + 0.5) / size.height} : kNowhere;
        rows[0][x] = static_cast<float>(st.x);
        rows[1][x] = static_cast<float>(st.y);
        rows[2][x] = 0;
        rows[3][x] = static_cast<float>(weight[x]) / 65535;
      }
    }
  });
}

}  // namespace

StMaps::StMaps(ExportRun& run, const Project& project, const ExportOptions& options)
    : run_(run), project_(project) {
  if (!is_exr(options.path))
    throw Error("{}: ST maps need floats; end the name in .exr", options.path.string());
  files_ = export_files(project, options);
  for (const std::filesystem::path& file : files_) {
    run.guard_inputs(file);
    WriterOptions map = run.writer_options(project.output.size);
    map.path = file;
    map.settings = {};
    map.whole_floats = true;
    writers_.push_back(Writer::open(cpu_, map));
  }
}

ExportResult StMaps::write(const std::shared_ptr<Device>& device, const Progress& progress) {
  if (project_.blend == Blend::multiband)
    progress.note("the weights are a feather's, because no map can hold multiband blending");
  if (project_.parallax.corrected)
    progress.note("the maps leave out parallax correction, which depends on the pictures");

  // The stitch itself gives a camera's weights, when that one is white and the rest are black.
  const Project flat = weighing_project(project_);
  Output output = project_.output;
  output.sampling = Sampling::bilinear;
  const Image white = flat_picture(device, {255, 255, 255});
  const Image black = flat_picture(device, {0, 0, 0});
  const Image weights = Image::allocate(device, {output.size, PixelFormat::gbrp16});
  ImagePool maps(cpu_);
  Stitcher stitcher(device);

  const std::int64_t frames = run_.end_frame() - run_.first_frame();
  const std::int64_t total = frames * std::ssize(writers_);
  std::int64_t done = 0;
  progress.step(done, total);
  for (std::int64_t frame = run_.first_frame(); frame < run_.end_frame(); ++frame) {
    const Rational time = run_.timeline().time_of(frame);
    auto writer = writers_.begin();
    for (int camera = 0; camera < std::ssize(flat.cameras); ++camera) {
      if (!flat.cameras[camera].enabled) continue;
      std::vector<Image> swatches(flat.cameras.size(), black);
      swatches[camera] = white;
      stitcher.stitch(flat, output, time, swatches, weights);
      stitcher.queue().wait();
      const Image map = maps.acquire((*writer)->format());
      fill_map(project_, camera, time, to_host(device, weights).view(), map.view(), progress.stop);
      progress.check();
      (*writer++)->write(map);
      progress.step(++done, total);
    }
  }
  for (const auto& writer : writers_) writer->finish();
  return result();
}

ExportResult StMaps::result() const {
  return {.frames = run_.end_frame() - run_.first_frame(),
          .rate = run_.timeline().rate,
          .format = writers_.front()->format(),
          .encoder = writers_.front()->encoder(),
          .files = files_,
          .first_frame = run_.first_frame()};
}

}  // namespace seamline
