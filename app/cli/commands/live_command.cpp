#include "app/cli/commands/live_command.h"

#include <algorithm>
#include <future>

#include "app/cli/commands/automatic_commands.h"
#include "app/cli/commands/commands.h"
#include "app/cli/commands/live_report.h"
#include "app/cli/interruption.h"
#include "app/cli/option_readers.h"
#include "app/cli/project_output.h"
#include "compute/compose/composer.h"
#include "compute/core/limits.h"
#include "compute/core/secrets.h"
#include "compute/jobs/export/input_guard.h"
#include "compute/jobs/show/knock_watch.h"
#include "compute/jobs/show/live_analysis.h"

namespace seamline::cli {
namespace {

namespace fs = std::filesystem;

/// For the cameras to answer before the show starts without them.
constexpr double kConnectingSeconds = 6;

Reader add_output(bool reframed) {
  return [=](Arguments& arguments, Text text) {
    hide_secrets(text, AddressUse::output);
    arguments.live_outputs.push_back(
        {.address = Address::parse(text) ? text : fs::absolute(text).lexically_normal().string(),
         .reframed = reframed});
  };
}

Rational read_duration(Text text) {
  const Rational seconds = read_seconds(text);
  if (seconds <= 0) throw UsageError("expected more than 0");
  return seconds;
}

Codec read_live_codec(Text text) {
  if (text != "h264" && text != "hevc") throw UsageError("expected h264 or hevc");
  return read_choice<Codec>(text);
}

/// The stored project as the call changes it.
Project as_called(const Arguments& arguments, const std::shared_ptr<Device>& device, Project project) {
  const double masks_feather = project.feather_degrees;
  const Projection projection = project.output.projection;
  arguments.apply_to(project);
  if (project.feather_degrees != masks_feather) {
    Optimiser optimiser(device);
    project.seams.keys = refeathered_keys(optimiser, project);
  }
  if (arguments.size || project.output.projection != projection) project.live.size.reset();
  std::vector<Destination>& destinations = project.live.destinations;
  if (!arguments.live_outputs.empty()) destinations = arguments.live_outputs;
  std::erase_if(destinations, [](const Destination& destination) { return !destination.enabled; });
  for (Destination& destination : destinations) {
    if (arguments.live_kilobits) destination.kilobits_per_second = arguments.live_kilobits;
  }
  return project;
}

/// Finds what can never work before any camera is opened.
void check_outputs(const Arguments& arguments, const Project& project) {
  const std::vector<Destination>& destinations = project.live.destinations;
  if (std::ssize(destinations) > kMaxDestinations)
    throw UsageError("a show has at most {} outputs", kMaxDestinations);
  if (const Size size = live_size(project, false); arguments.size && size != *arguments.size)
    throw UsageError("--size: a show's size is even; try {}x{}", size.width, size.height);
  InputGuard guard(project);
  guard.protect(arguments.files.front());
  std::set<std::string> seen;
  for (const Destination& destination : destinations) {
    const std::string name = public_address(destination.address, AddressUse::output);
    const OutletKind kind = outlet_kind(destination.address);
    if (!seen.insert(with_secrets(destination.address, destination.secrets_id, AddressUse::output)).second)
      throw UsageError("{} is named twice", name);
    if (kind == OutletKind::rtmp && arguments.live_codec != Codec::h264)
      throw UsageError("--codec: {} takes only h264", name);
    if (kind == OutletKind::rtmp || kind == OutletKind::srt) continue;
    guard.check(name);
    if (fs::is_other(name)) throw Error("cannot write {}: it is not a file", name);
    // A project's own files are numbered, as in the studio.
    const AtomicFile trial(name, arguments.live_outputs.empty() ? Overwrite::allow : arguments.overwriting());
  }
}

/// One run of the command, from connecting to the last output closing.
class LiveCall {
 public:
  LiveCall(const Arguments& arguments, Console& console)
      : arguments_(arguments),
        console_(console),
        device_(Device::open(arguments.device)),
        stored_(open_named_project(arguments, console)),
        stored_time_(fs::last_write_time(arguments.files.front())),
        project_(std::make_shared<Project>(as_called(arguments, device_, stored_))) {}

  void run() {
    const bool has_outputs = !project_->live.destinations.empty();
    if (!has_outputs && !arguments_.calibrate_live)
      throw UsageError("{} has no destination; give one with -o", arguments_.files.front().string());
    if (!arguments_.saved_project.empty() && !arguments_.calibrate_live)
      throw UsageError("--save-project is for --calibrate");
    if (std::ranges::none_of(project_->cameras, &Camera::enabled))
      throw Error("{}: the project has no camera that is switched on", arguments_.files.front().string());
    check_outputs(arguments_, *project_);
    check_compositing(*project_);
    std::optional<ProjectOutput> saved;
    if (arguments_.calibrate_live) {
      Arguments saving = arguments_;
      saving.output = arguments_.saved_project;
      saved.emplace(saving, stored_);
    } else if (std::ranges::count(stored_.cameras, Provenance::guessed, &Camera::provenance) > 1) {
      console_.note("the cameras' places are only guesses; find them with --calibrate");
    }

    rig_->follow(*project_);
    try {
      rig_->wait_for_pictures(kConnectingSeconds, stop_.token());
      if (saved) calibrate(*saved);
    } catch (const Cancelled&) {
      return conclude(arguments_, console_, fields_,
                      arguments_.quiet ? "" : "Stopped before the show began\n");
    }
    if (!has_outputs) return conclude(arguments_, console_, fields_, "");
    report(broadcast());
  }

 private:
  void calibrate(const ProjectOutput& saved) {
    Project start = stored_;
    start.sources = project_->sources;
    AutomaticOptions options = automatic_options(arguments_, console_);
    Progress progress = console_.progress("");
    progress.stop = stop_.token();
    AutomaticResult result = run_automatic_live(*rig_, std::move(start), options, progress);
    saved.save(result.project);
    stored_time_ = fs::last_write_time(arguments_.files.front());
    fields_.insert(fields_.end(),
                   {{"project", saved.path().string()}, {"stages", describe_stages(result.stages)}});
    adopt(std::move(result.project));
  }

  void adopt(Project stored) {
    project_ = std::make_shared<Project>(as_called(arguments_, device_, stored));
    stored_ = std::move(stored);
    rig_->follow(*project_);
  }

  ShowStatus broadcast() {
    if (!arguments_.cameras_folder.empty()) rig_->record_cameras(fs::absolute(arguments_.cameras_folder));
    KnockWatch watch(rig_);
    Show show(rig_, {.on_note = announce_,
                     .codec = arguments_.live_codec,
                     .sound = project_->sound.choice != SoundChoice::none,
                     .duration_seconds = arguments_.duration_seconds,
                     .overwrite = arguments_.overwrite});
    show.follow(project_);
    watch.follow(project_);
    show.set_streaming(true);
    while (rig_->wait_until(rig_->now() + Rational(1, 20), stop_.token())) {
      const ShowStatus status = show.status();
      const auto cannot_encode = [](const OutputStatus& output) {
        return output.encoder.empty() && !output.error.empty();
      };
      if (!status.streaming || std::ranges::any_of(status.outputs, cannot_encode)) break;
      if (status.seconds >= 1) console_.status(status_line(status, rig_->states()));
      const std::shared_ptr<const Project> before = project_;
      if (arguments_.watch) reload();
      tend_knocks(watch.knocked());
      if (project_ == before) continue;
      show.follow(project_);
      watch.follow(project_);
    }
    stop_mending_.request_stop();
    show.finish();
    if (const fs::path cameras = rig_->stop_recording_cameras(); !cameras.empty())
      fields_.push_back({"cameras_project", cameras.string()});
    return show.status();
  }

  void reload() {
    std::error_code missing;
    const fs::file_time_type time = fs::last_write_time(arguments_.files.front(), missing);
    if (missing || std::exchange(stored_time_, time) == time) return;
    try {
      adopt(open_named_project(arguments_, console_));
    } catch (const Error& error) {
      announce_(fmt::format("{}; the show goes on as it was", error.what()));
    }
  }

  void tend_knocks(const std::vector<int>& knocked) {
    using namespace std::chrono_literals;
    if (mending_.valid() && mending_.wait_for(0s) != std::future_status::ready) return;
    if (mending_.valid()) {
      try {
        const Calibration made = mending_.get();
        Project mended = stored_;
        if (mended.cameras.size() != made.project.cameras.size()) return;
        mended.cameras[mended_camera_].orientation = made.project.cameras[mended_camera_].orientation;
        adopt(std::move(mended));
        announce_(fmt::format("camera {} was recalibrated: {}", mended_camera_, summary_of(made.report)));
      } catch (const Error& error) {
        announce_(error.what());
      }
    }
    std::erase_if(known_knocks_, [&](int camera) { return std::ranges::count(knocked, camera) == 0; });
    for (const int camera : knocked) {
      if (!known_knocks_.insert(camera).second) continue;
      announce_(fmt::format("camera {} seems to have been knocked: its seams no longer match", camera));
      if (!arguments_.recalibrate) continue;
      mended_camera_ = camera;
      mending_ = std::async(std::launch::async, [this, camera, project = project_] {
        return analyse_live(rig_.get(), *project, {stop_mending_.get_token()},
                            [&](const Project& take, const Progress& progress) {
                              return recalibrate_camera(device_, take, camera, progress);
                            });
      });
      break;
    }
  }

  /// A stream that came and went is no failure. A file that lost some of the show is, and so is a show that
  /// reached nobody.
  void report(const ShowStatus& show) {
    const std::vector<InputState> inputs = rig_->states();
    const bool reached =
        std::ranges::any_of(show.outputs, [](const OutputStatus& output) { return output.frames > 0; });
    for (const OutputStatus& output : show.outputs) {
      const bool file = !Address::parse(output.destination.address);
      if (!output.error.empty() && (file || !reached || output.encoder.empty())) throw Error(output.error);
      if (file && output.reconnections > 0)
        throw Error("{}: it could not be written throughout, so it is in parts with gaps",
                    output.destination.address);
    }
    if (!stop_.token().stop_requested()) {
      if (!reached)
        throw Error(show.error.empty() ? "no output took the show; check their addresses" : show.error);
      if (std::ranges::none_of(inputs, [](const InputState& input) { return input.info.has_value(); }))
        throw Error("no camera gave a picture, so the show was black; check {}", inputs.front().name);
    }
    Report::Fields fields = describe_show(show, inputs);
    fields.push_back({"device", device_->is_cuda() ? "cuda" : "cpu"});
    fields.insert(fields.end(), fields_.begin(), fields_.end());
    conclude(arguments_, console_, std::move(fields), arguments_.quiet ? "" : summary_of(show));
  }

  const Arguments& arguments_;
  Console& console_;
  const std::function<void(const std::string&)> announce_ = [this](const std::string& text) {
    console_.announce(text);
  };
  const CleanStop stop_;
  const std::shared_ptr<Device> device_;
  Project stored_;
  fs::file_time_type stored_time_;
  std::shared_ptr<const Project> project_;
  const std::shared_ptr<LiveRig> rig_ =
      std::make_shared<LiveRig>(device_, LiveRigOptions{.on_note = announce_});
  Report::Fields fields_;

  std::set<int> known_knocks_;
  int mended_camera_ = 0;
  std::stop_source stop_mending_;
  std::future<Calibration> mending_;
};

}  // namespace

Command live_command(const std::vector<Option>& common, const std::vector<OptionGroup>& groups) {
  const auto setting = [](auto read, auto field) { return to_project(read, &Project::live, field); };
  Command command{
      .name = "live",
      .summary = "Stitch live cameras, and stream or record until interrupted",
      .example = "stage.seamline -o rtmp://example.com/live/KEY -o stage.mp4",
      .files_name = "PROJECT",
      .files_help = "A project; its files, if it has any, play in a loop",
      .groups =
          {{"Options",
            {{.name = "-o,--output",
              .value_name = "URL_OR_FILE",
              .help = "rtmp://, rtmps://, srt://, a .m3u8 playlist, or a recording\n(.mp4 .mov .mkv .ts); "
                      "the project's own unless given",
              .read = add_output(false),
              .many = true},
             {.name = "--flat",
              .value_name = "URL_OR_FILE",
              .help = "The same for the virtual camera's flat view",
              .read = add_output(true),
              .many = true},
             {"--duration", "SECONDS", "Stop once the output is this long",
              to(&Arguments::duration_seconds, read_duration)},
             {"--record-cameras", "DIR", "Also record each camera untouched, with a project",
              to(&Arguments::cameras_folder, verbatim)},
             {"--watch", "", "Follow the project's file whenever it is saved", sets(&Arguments::watch)}}},
           {"Calibration",
            {{"--calibrate", "",
              "First calibrate, level, match and mask on the live pictures,\nand store that in the project",
              sets(&Arguments::calibrate_live)},
             {"--save-project", "FILE.seamline", "Store it here instead",
              to(&Arguments::saved_project, verbatim)},
             skip_option(),
             {"--recalibrate", "", "Recalibrate a camera that gets knocked", sets(&Arguments::recalibrate)}}},
           {"Timing and encoding",
            {{"--buffer", "SECONDS", "Jitter that the cameras may have (0.2)",
              setting(read_number, &LiveSettings::buffer_seconds)},
             {"--sound-delay", "SECONDS", "Hold the sound back",
              setting(read_seconds, &LiveSettings::sound_delay_seconds)},
             {"--codec", "h264|hevc", "Video codec (h264)", to(&Arguments::live_codec, read_live_codec)},
             {"--bit-rate", "RATE", "Of the picture, such as 20M or 800k (to suit the size)",
              to(&Arguments::live_kilobits, read_kilobits)},
             {"--flat-size", "WxH", "Of the flat view",
              to_project(read_size, &Project::reframe, &Output::size)}}}},
      .run = [](const Arguments& arguments, Console& console) { LiveCall(arguments, console).run(); }};
  std::ranges::copy(common, std::back_inserter(command.groups[0].options));
  std::ranges::copy(groups, std::back_inserter(command.groups));
  return command;
}

}  // namespace seamline::cli
