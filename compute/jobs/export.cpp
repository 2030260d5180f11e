#include "compute/jobs/export.h"

#include <algorithm>

#include "compute/compose/composer.h"
#include "compute/device/convert.h"
#include "compute/jobs/export_run.h"
#include "compute/media/sphere_span.h"

namespace seamline {
namespace {

void check_stitch(const Project& project, const ExportOptions& options) {
  validate(project);
  if (std::ranges::none_of(project.cameras, &Camera::enabled)) {
    throw Error("{}: the project has no camera that is switched on", options.path.string());
  }
  const auto& pixels = project.export_settings.pixels;
  if (pixels && describe(*pixels).model == ColourModel::depth) {
    throw Error("{}: {} holds distances, and a stitch is a picture; choose another pixel format",
                options.path.string(), describe(*pixels).name);
  }
}

std::unique_ptr<Writer> open_stitch(const std::shared_ptr<Device>& device, ExportRun& job,
                                    const Output& output) {
  job.check_shapes();
  WriterOptions options = job.writer_options(output.size);
  if (output.projection == Projection::equirect) options.sphere_degrees = output.fov_degrees.at(0);
  options.sphere_rise = output.rise;
  return Writer::open(device, options);
}

}  // namespace

void check_export(const std::shared_ptr<Device>& device, const Project& project,
                  const ExportOptions& options) {
  check_stitch(project, options);
  const Progress silent;
  ExportRun job(device, project, options, silent);
  // Whoever reads a named pipe would take its closing for the end.
  if (std::error_code error; !std::filesystem::is_fifo(options.path, error))
    open_stitch(device, job, project.output);
}

ExportResult export_project(const std::shared_ptr<Device>& device, const Project& project,
                            const ExportOptions& options, const Progress& progress) {
  check_stitch(project, options);
  ExportRun job(device, project, options, progress);
  const std::unique_ptr<Writer> writer = open_stitch(device, job, project.output);
  Composer composer(device, ComposeUse::render);
  job.pre_roll([&](Rational time, std::span<const Image> frames) {
    composer.stitcher().remember(project, time, frames, writer->format());
    composer.queue().wait();
  });
  return job.run(*writer, [&](Rational time, std::span<const Image> frames, const Image& target) {
    composer.stitch(project, project.output, time, frames, target);
    composer.queue().wait();
  });
}

ExportResult convert_source(const std::shared_ptr<Device>& device, const Source& source,
                            const ExportSettings& settings, const ExportOptions& options,
                            const Progress& progress) {
  const Project project{.sources = {source}, .cameras = {Camera{}}, .export_settings = settings};
  ExportRun job(device, project, options, progress);
  const ImageFormat from = job.footage_format();
  WriterOptions output = job.writer_options(from.size);
  output.sphere_degrees = tagged_sphere_degrees(source);
  const std::unique_ptr<Writer> writer = Writer::open(device, output);
  check_conversion(from, writer->format());
  if (const double degrees = job.footage().states().front().info->rotation_degrees; degrees != 0) {
    progress.note(fmt::format("{}: its rotation tag of {:g}° is not carried over; the pixels stay as stored",
                              source.files.front().string(), degrees));
  }
  const std::unique_ptr<Queue> queue = device->make_queue();
  return job.run(*writer, [&](Rational time, std::span<const Image> frames, const Image& target) {
    if (const Size size = frames[0].size(); size != from.size) {
      throw Error("{}: its size changes to {}x{} at {:.3f} s, and a conversion keeps one size",
                  source.files.front().string(), size.width, size.height, time.to_double());
    }
    convert(*queue, frames[0], target);
    queue->wait();
  });
}

}  // namespace seamline
