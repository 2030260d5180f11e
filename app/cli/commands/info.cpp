// `seamline info`, and the descriptions that other commands share with it.
#include "app/cli/commands/commands.h"
#include "compute/core/address.h"
#include "compute/core/geometry.h"
#include "compute/core/names.h"
#include "compute/jobs/footage/footage.h"
#include "compute/jobs/setup/preset_library.h"
#include "compute/media/live/capture_devices.h"
#include "compute/media/write/writer.h"
#include "compute/project/project_file.h"

namespace seamline::cli {
namespace {

using Fields = Report::Fields;
using List = Report::List;

void append(Fields& fields, const Fields& more) {
  fields.insert(fields.end(), more.begin(), more.end());
}

Fields describe_source(const SourceInfo& info) {
  constexpr std::array<std::string_view, 4> kKinds{"video", "still", "sequence", "raw"};
  Fields fields{{"kind", kKinds.at(static_cast<std::size_t>(info.kind))},
                {"container", unless_empty(info.container)},
                {"codec", unless_empty(info.codec)},
                {"stored_pixel_format", info.stored_pixels}};
  append(fields, describe_format(info.format));
  List guessed;
  if (info.matrix_guessed) guessed.emplace_back("matrix");
  if (info.range_guessed) guessed.emplace_back("range");
  Report sound;
  if (info.sound) {
    sound = Fields{{"codec", info.sound->codec},
                   {"sample_rate", info.sound->sample_rate},
                   {"channels", info.sound->channels}};
  }
  append(fields, {{"guessed", guessed},
                  {"rate", info.rate.to_string()},
                  {"frames", info.frame_count()},
                  {"duration_seconds", info.duration_seconds.to_double()},
                  {"rotation", info.rotation_degrees},
                  {"video_tracks", info.video_tracks},
                  {"timecode", unless_empty(info.timecode)},
                  {"sound", sound}});
  return fields;
}

Fields describe_media(const Arguments& arguments, Console& console) {
  SourceReader reader(Device::open(arguments.device), arguments.source(),
                      {.on_note = [&](const std::string& text) { console.note(text); }});
  static_cast<void>(reader.read(0));  // The first picture settles the decoder.
  Fields fields{{"file", arguments.files.front().string()}};
  append(fields, describe_source(reader.info()));
  fields.push_back({"decoder", describe_decoder(reader.decoder())});
  return fields;
}

Fields describe_project(const Arguments& arguments, Console& console) {
  Project project = open_named_project(arguments, console);
  arguments.apply_to(project);
  // Starting a GPU takes longer than reading the headers.
  Footage footage(
      Device::open(arguments.device == DeviceChoice::cuda ? DeviceChoice::cuda : DeviceChoice::cpu));
  footage.follow(project);
  const Timeline timeline = footage.timeline();

  List sources;
  bool complete = true;
  for (const SourceState& state : footage.states()) {
    const int index = static_cast<int>(sources.size());
    const Source& source = project.sources[index];
    List files;
    for (const std::filesystem::path& file : source.files) files.emplace_back(public_address(file.string()));
    Fields fields{{"files", files}, {"track", source.track}};
    if (source.live) fields.push_back({"live", name_of(source.live->kind)});
    append(fields, state.info ? describe_source(*state.info) : Fields{{"error", state.error}});
    sources.emplace_back(std::move(fields));
    complete = complete && (state.info || !is_used(project, index));
  }
  const Output& output = project.output;
  return {{"file", arguments.files.front().string()},
          {"width", output.size.width},
          {"height", output.size.height},
          {"projection", name_of(output.projection)},
          {"fov", output.fov_degrees.at(0)},
          {"blend", name_of(project.blend)},
          {"sampling", name_of(output.sampling)},
          {"rate", complete ? Report(timeline.rate.to_string()) : Report()},
          {"frames", complete ? Report(timeline.frame_count) : Report()},
          {"cameras", describe_cameras(project)},
          {"sources", sources}};
}

List describe_capture_devices() {
  List devices;
  for (const CaptureDevice& device : capture_devices()) {
    List modes;
    for (const CaptureFormat& format : device.formats) {
      for (const auto& [size, rates] : format.sizes) {
        List texts;
        for (const Rational rate : rates) texts.emplace_back(rate.to_string());
        modes.emplace_back(Fields{
            {"format", format.code}, {"width", size.width}, {"height", size.height}, {"rates", texts}});
      }
    }
    devices.emplace_back(Fields{{"path", device.path.string()},
                                {"name", device.name},
                                {"error", unless_empty(device.error)},
                                {"modes", modes}});
  }
  return devices;
}

Fields describe_machine(const Arguments& arguments) {
  const auto device = Device::open(arguments.device);
  Fields devices{{"cpu", Device::open(DeviceChoice::cpu)->name()}};
  Report no_cuda;
  try {
    devices.push_back({"cuda", Device::open(DeviceChoice::cuda)->name()});
  } catch (const Error& error) {
    no_cuda = error.what();
  }
  Fields codecs;
  for (const CodecSupport& support : codec_support(device)) {
    codecs.push_back({std::string(name_of(support.codec)), Fields{{"encoder", unless_empty(support.encoder)},
                                                                  {"decoder", unless_empty(support.decoder)},
                                                                  {"nvdec", support.nvdec}}});
  }
  List formats;
  for (const PixelFormatInfo& format : pixel_formats()) formats.emplace_back(format.name);
  List templates;
  for (const Preset& preset : presets()) templates.emplace_back(preset.name);
  return {{"device", device->is_cuda() ? "cuda" : "cpu"},
          {"devices", devices},
          {"no_gpu_because", no_cuda},
          {"cameras", describe_capture_devices()},
          {"codecs", codecs},
          {"pixel_formats", formats},
          {"templates", templates}};
}

}  // namespace

Report unless_empty(const std::string& text) {
  return text.empty() ? Report() : Report(text);
}

Report describe_cameras(const Project& project) {
  List cameras;
  for (const Camera& camera : project.cameras) {
    const Source& source = project.sources.at(camera.source);
    cameras.emplace_back(Fields{{"source", public_address(source.files.front().string())},
                                {"source_index", camera.source},
                                {"enabled", camera.enabled},
                                {"width", camera.size.width},
                                {"height", camera.size.height},
                                {"lens", name_of(camera.lens.model)},
                                {"fov", fov_degrees(camera, camera.size.width)},
                                {"yaw", camera.orientation.yaw_degrees.at(0)},
                                {"pitch", camera.orientation.pitch_degrees.at(0)},
                                {"roll", camera.orientation.roll_degrees.at(0)},
                                {"offset_seconds", source.offset_seconds.to_double()}});
  }
  return cameras;
}

Fields describe_format(const ImageFormat& format) {
  const PixelFormatInfo& pixels = describe(format.pixels);
  const bool yuv = pixels.model == ColourModel::yuv;
  return {
      {"width", format.size.width},
      {"height", format.size.height},
      {"pixel_format", pixels.name},
      {"matrix", yuv ? Report(name_of(format.colour.matrix)) : Report()},
      {"range", yuv || pixels.model == ColourModel::grey ? Report(name_of(format.colour.range)) : Report()},
      {"transfer", name_of(format.colour.transfer)},
      {"primaries", name_of(format.colour.primaries)}};
}

Report describe_decoder(const DecoderInfo& decoder) {
  if (decoder.name.empty()) return {};
  return Fields{{"name", decoder.name}, {"on_gpu", decoder.on_gpu}, {"reason", unless_empty(decoder.reason)}};
}

void run_info(const Arguments& arguments, Console& console) {
  const Fields fields = arguments.files.empty()                    ? describe_machine(arguments)
                        : is_project_file(arguments.files.front()) ? describe_project(arguments, console)
                                                                   : describe_media(arguments, console);
  conclude(arguments, console, fields, Report(fields).text());
}

}  // namespace seamline::cli
