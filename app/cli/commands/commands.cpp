// The subcommands that write files.
#include "app/cli/commands/commands.h"

#include <unistd.h>

#include "app/cli/commands/frame_commands.h"
#include "compute/core/clock.h"
#include "compute/demo/demo.h"
#include "compute/jobs/seams/masks_job.h"
#include "compute/jobs/setup/open_with_footage.h"
#include "compute/media/write/writer.h"
#include "compute/project/project_file.h"

namespace seamline::cli {

void conclude_writing(const Arguments& arguments, Console& console, Report::Fields fields,
                      const std::string& summary) {
  const bool silent = arguments.quiet || arguments.output == "-";
  conclude(arguments, console, std::move(fields), silent ? "" : printable(summary) + "\n");
}

namespace {

const Arguments& checked_for_export(const Arguments& arguments) {
  if (arguments.output == "-") {
    if (arguments.json) throw UsageError("--json and -o - both need standard output; drop one");
    if (isatty(STDOUT_FILENO) == 1) throw UsageError("-o - writes raw frames; pipe or redirect them");
  }
  if (arguments.names_codec && output_kind(arguments.output) != OutputKind::video) {
    throw UsageError("--codec is for .mp4, .mov and .mkv files, not for {}; drop it",
                     arguments.output.string());
  }
  if (arguments.preset) {
    try {
      check_preset_file(*arguments.preset, arguments.output);
    } catch (const Error& error) {
      throw UsageError(error.what());
    }
  }
  return arguments;
}

}  // namespace

ExportCall::ExportCall(const Arguments& call)
    : arguments(checked_for_export(call)),
      device(Device::open(call.device)),
      options{.path = call.output,
              .overwrite = call.overwriting(),
              .frames = call.frames,
              .marked = !call.names_frames,
              .product = call.preset ? product_of(*call.preset) : ExportProduct::picture,
              .encoder = call.encoder.value_or(EncoderChoice::automatic)} {}

void ExportCall::conclude(Console& console, const ExportResult& result, const Report::Fields& more) const {
  const double seconds = seconds_since(started);
  Report::List decoders;
  for (const DecoderInfo& decoder : result.decoders) decoders.push_back(describe_decoder(decoder));
  Report::Fields fields = describe_format(result.format);
  fields.insert(
      fields.begin(),
      {{"output", arguments.output.string()}, {"frames", result.frames}, {"rate", result.rate.to_string()}});
  fields.insert(fields.end(), {{"encoder", result.encoder},
                               {"sound", result.has_sound},
                               {"device", device->is_cuda() ? "cuda" : "cpu"},
                               {"device_name", device->name()},
                               {"decoders", decoders},
                               {"seconds", seconds}});
  fields.insert(fields.end(), more.begin(), more.end());
  std::string written = arguments.output.string();
  if (result.files.size() > 1) {
    Report::List files;
    for (const std::filesystem::path& file : result.files) files.emplace_back(file.string());
    fields.push_back({"files", files});
    written = fmt::format("{} and {} more", result.files.front().string(), result.files.size() - 1);
  } else if (!result.files.empty()) {
    written = result.files.front().string();
  }
  conclude_writing(arguments, console, fields,
                   fmt::format("Wrote {}: {} of {}x{} {} ({}{}) in {:.1f} s on {}", written,
                               count_of(result.frames, "frame"), result.format.size.width,
                               result.format.size.height, describe(result.format.pixels).name, result.encoder,
                               result.has_sound ? ", with sound" : "", seconds, device->name()));
}

Project open_named_project(const Arguments& arguments, Console& console) {
  const std::filesystem::path& path = arguments.files.front();
  if (!is_project_file(path)) {
    throw Error("{}: not a project, such as a .seamline or a .pto; make one from footage with `seamline new`",
                path.string());
  }
  OpenedProject opened = open_with_footage(path);
  for (const std::string& note : opened.notes) console.note(note);
  return std::move(opened.project);
}

void conclude(const Arguments& arguments, Console& console, Report::Fields fields, std::string_view text) {
  console.finish();
  if (!arguments.json) return print(text);
  const std::vector<std::string> notes = console.notes();
  fields.push_back({"notes", Report::List(notes.begin(), notes.end())});
  print(Report(std::move(fields)).json());
}

RenderCall::RenderCall(const Arguments& arguments, Console& console)
    : project(open_named_project(arguments, console)), call(arguments) {
  const double masks_feather = project.feather_degrees;
  arguments.apply_to(project);
  if (project.feather_degrees != masks_feather) {
    Optimiser optimiser(call.device);
    project.seams.keys = refeathered_keys(optimiser, project, {.stop = console.progress("").stop});
  }
  crop_if_asked(arguments, console, call.device, project);
  call.options.project_file = arguments.files.front();
}

void run_render(const Arguments& arguments, Console& console) {
  const auto [project, call] = RenderCall(arguments, console);
  call.conclude(
      console,
      export_project(call.device, project, call.options,
                     console.progress(call.options.product == ExportProduct::st_maps ? "maps" : "frames")));
}

void run_convert(const Arguments& arguments, Console& console) {
  Project settings;
  for (const auto& edit : arguments.project_edits) edit(settings);
  const Source source = arguments.source();
  const ExportCall call(arguments);
  call.conclude(console, convert_source(call.device, source, settings.export_settings, call.options,
                                        console.progress("frames")));
}

void run_demo(const Arguments& arguments, Console& console) {
  const std::string project =
      demo::write(arguments.files.front(), {.overwrite = arguments.overwrite}, console.progress("")).string();
  conclude_writing(arguments, console, {{"project", project}}, "Wrote " + project);
}

}  // namespace seamline::cli
