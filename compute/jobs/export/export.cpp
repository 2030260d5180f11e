#include "compute/jobs/export/export.h"

#include <algorithm>

#include "compute/compose/composer.h"
#include "compute/device/convert.h"
#include "compute/jobs/export/cube_faces.h"
#include "compute/jobs/export/export_files.h"
#include "compute/jobs/export/export_run.h"
#include "compute/jobs/export/st_maps.h"
#include "compute/media/tags/sphere_span.h"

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
  const Output& output = project.output;
  if (options.product == ExportProduct::cube_faces &&
      (output.projection != Projection::cubemap || output.size.width != output.size.height)) {
    throw Error("{}: cube faces need the cubemap projection, and the size of one face, which is square",
                options.path.string());
  }
}

std::unique_ptr<Writer> open_stitch(const std::shared_ptr<Device>& device, ExportRun& job,
                                    const Project& project, const ExportOptions& export_options) {
  job.check_shapes();
  const Output& output = project.output;
  if (export_options.product == ExportProduct::cube_faces)
    return open_faces_writer(job, export_files(project, export_options), output.size.width);
  WriterOptions options = job.writer_options(output.size);
  if (output.projection == Projection::equirect) options.sphere_degrees = output.fov_degrees.at(0);
  options.sphere_rise = output.rise;
  return Writer::open(device, options);
}

ExportResult with_files(ExportResult result, const Project& project, const ExportOptions& options) {
  result.format.size = project.output.size;
  result.files = export_files(project, options);
  return result;
}

}  // namespace

ExportResult check_export(const std::shared_ptr<Device>& device, const Project& project,
                          const ExportOptions& options, const Progress& progress) {
  check_stitch(project, options);
  ExportRun job(device, project, options, progress);
  if (options.product == ExportProduct::st_maps) return StMaps(job, project, options).result();
  check_compositing(project);
  // Whoever reads a named pipe would take its closing for the end.
  if (std::error_code error; std::filesystem::is_fifo(options.path, error)) return {};
  return with_files(job.result(*open_stitch(device, job, project, options)), project, options);
}

ExportResult export_project(const std::shared_ptr<Device>& device, const Project& project,
                            const ExportOptions& options, const Progress& progress) {
  check_stitch(project, options);
  ExportRun job(device, project, options, progress);
  if (options.product == ExportProduct::st_maps) return StMaps(job, project, options).write(device, progress);
  const std::unique_ptr<Writer> writer = open_stitch(device, job, project, options);
  Output output = project.output;
  output.size = writer->format().size;
  Composer composer(device, ComposeUse::render);
  job.pre_roll([&](Rational time, std::span<const Image> frames) {
    composer.stitcher().remember(project, time, frames, writer->format());
    composer.queue().wait();
  });
  ExportResult result =
      job.run(*writer, [&](Rational time, std::span<const Image> frames, const Image& target) {
        composer.stitch(project, output, time, frames, target);
        composer.queue().wait();
      });
  return with_files(std::move(result), project, options);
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
