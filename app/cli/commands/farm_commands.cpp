#include "app/cli/commands/farm_commands.h"

#include "app/cli/commands/commands.h"
#include "app/cli/interruption.h"
#include "app/cli/option_readers.h"
#include "compute/core/clock.h"
#include "compute/jobs/farm/farm.h"
#include "compute/jobs/farm/tasks.h"
#include "compute/media/parts/join.h"

namespace seamline::cli {
namespace {

constexpr int kMostChunks = 1'000'000;

Option for_sbatch(const std::string& name, std::string value_name, std::string help) {
  return {name, std::move(value_name), std::move(help),
          [name](Arguments& arguments, Text text) { arguments.farm.sbatch.push_back(name + '=' + text); }};
}

Option sbatch_word(std::string name, std::string help, std::vector<std::string> FarmOptions::*words) {
  const Reader read = [words](Arguments& arguments, Text text) {
    (arguments.farm.*words).push_back(text);
    slurm::check_options(arguments.farm.*words);
  };
  return {.name = std::move(name),
          .value_name = "OPTION",
          .help = std::move(help),
          .read = read,
          .repeats = true};
}

OptionGroup slurm_options() {
  const auto count = [](int FarmOptions::*field) -> Reader {
    return
        [field](Arguments& arguments, Text text) { arguments.farm.*field = between(1, kMostChunks)(text); };
  };
  return {
      "Slurm",
      {{"--chunks", "N", "How many jobs share the frames", count(&FarmOptions::chunks), true},
       {"--throttle", "N", "The most that run at once", count(&FarmOptions::throttle)},
       for_sbatch("--partition", "NAME", "As for sbatch"),
       for_sbatch("--account", "NAME", "As for sbatch"),
       for_sbatch("--time", "TIME", "Each job's limit, such as 2:00:00"),
       for_sbatch("--gres", "LIST", "What each job needs, such as gpu:1"),
       for_sbatch("--cpus-per-task", "N", "Each job's cores"),
       for_sbatch("--mem", "SIZE", "Each job's memory, such as 16G"),
       sbatch_word("--sbatch", "Any other, as in --sbatch=--qos=high; repeat it for more",
                   &FarmOptions::sbatch),
       sbatch_word("--join-sbatch", "The same for the join alone, after those", &FarmOptions::join_sbatch),
       {"--no-wait", "", "Return once the jobs are submitted", sets(&Arguments::no_wait)},
       {"--keep-chunks", "", "Keep the chunks and logs in OUT.farm after the join",
        [](Arguments& arguments, Text /*text*/) { arguments.farm.keep_chunks = true; }}}};
}

std::string submission_text(const FarmSubmission& jobs) {
  const std::string join = "job " + jobs.join_job + " joins them";
  if (jobs.submitted == 0)
    return fmt::format("Found {} finished or in the queue; {}", count_of(jobs.chunks, "chunk"), join);
  return fmt::format("Submitted {}{} as job {}; {}",
                     jobs.submitted < jobs.chunks ? fmt::format("{} of ", jobs.submitted) : "",
                     count_of(jobs.chunks, "chunk"), jobs.array_job, join);
}

void submit_and_wait(const RenderCall& render, const Arguments& arguments, Console& console,
                     const std::stop_token& stop) {
  Progress progress = console.progress("frames");
  progress.stop = stop;
  FarmOptions options = arguments.farm;
  options.device = arguments.device;
  FarmRender farm(render.project, render.call.options, options, progress);
  const FarmSubmission jobs = farm.submit();
  const bool waits = !arguments.no_wait || jobs.finished;
  console.finish();
  if (!jobs.finished && !arguments.quiet && !arguments.json) print(submission_text(jobs) + '\n');
  // The queue may be long, and a note may say why.
  progress.on_note = [&](const std::string& text) { console.announce(text); };
  const ExportResult result = waits ? farm.wait() : farm.expected();

  const double seconds = seconds_since(render.call.started);
  Report::Fields fields = describe_format(result.format);
  fields.insert(fields.begin(), {{"output", arguments.output.string()},
                                 {"finished", waits},
                                 {"frames", result.frames},
                                 {"rate", result.rate.to_string()}});
  fields.insert(fields.end(), {{"encoder", waits ? Report(result.encoder) : Report()},
                               {"sound", result.has_sound},
                               {"chunks", jobs.chunks},
                               {"submitted", jobs.submitted},
                               {"array_job", jobs.array_job.empty() ? Report() : Report(jobs.array_job)},
                               {"join_job", jobs.join_job},
                               {"folder", farm.folder().path().string()},
                               {"seconds", seconds}});
  conclude_writing(arguments, console, fields,
                   waits ? fmt::format("Wrote {}: {} of {}x{} ({}{}) from {}", arguments.output.string(),
                                       count_of(result.frames, "frame"), result.format.size.width,
                                       result.format.size.height, result.encoder,
                                       result.has_sound ? ", with sound" : "", count_of(jobs.chunks, "chunk"))
                         : "Their logs go to " + farm.folder().path().string());
}

void run_farm(const Arguments& arguments, Console& console) {
  if (arguments.output == "-" || output_kind(arguments.output) == OutputKind::still) {
    throw UsageError("{}: farm writes a video, a sequence or a file of bare frames; use `seamline render`",
                     arguments.output.string());
  }
  // The GPU that is asked for is the nodes'.
  Arguments here = arguments;
  if (here.device == DeviceChoice::cuda) here.device = DeviceChoice::automatic;
  const RenderCall render(here, console);
  const CleanStop stop(CleanStop::HangUp::ends);
  try {
    submit_and_wait(render, arguments, console, stop.token());
  } catch (const Cancelled&) {
    console.finish();
    CleanStop::end_process();
  }
}

void run_farm_task(const Arguments& arguments, Console& console) {
  const farm::Folder folder(
      (std::filesystem::absolute(arguments.files.front()) / "").lexically_normal().parent_path());
  const Progress progress = console.progress("frames");
  if (!arguments.names_frames) {
    farm::join_chunks(folder, progress);
  } else if (arguments.frames.end) {
    farm::render_chunk(folder, {arguments.frames.first, *arguments.frames.end}, progress);
  } else {
    throw UsageError("--frames needs the chunk's end too");
  }
  console.finish();
}

void run_join(const Arguments& arguments, Console& console) {
  const auto [tag, has_sound] =
      join_parts(arguments.files, arguments.output, arguments.overwriting(), console.progress("frames"));
  const std::int64_t frames = tag.end - tag.first;
  if (frames < tag.film_frames)
    console.note(fmt::format("the parts hold only frames {}:{} of {}", tag.first, tag.end, tag.film_frames));
  conclude_writing(
      arguments, console,
      {{"output", arguments.output.string()},
       {"parts", std::int64_t{std::ssize(arguments.files)}},
       {"first_frame", tag.first},
       {"frames", frames},
       {"rate", tag.rate.to_string()},
       {"encoder", tag.encoder},
       {"sound", has_sound}},
      fmt::format("Wrote {}: {}{} from {}", arguments.output.string(), count_of(frames, "frame"),
                  has_sound ? " with sound" : "", count_of(std::ssize(arguments.files), "part")));
}

}  // namespace

Option encoder_option() {
  const Reader read = [](Arguments& arguments, Text text) {
    if (text != "auto" && text != "software" && text != "nvenc")
      throw UsageError("expected one of auto, software, nvenc");
    arguments.encoder = text == "auto"    ? EncoderChoice::automatic
                        : text == "nvenc" ? EncoderChoice::nvenc
                                          : EncoderChoice::software;
  };
  return {"--encoder", "auto|software|nvenc",
          "Parts of one film need the same (auto: NVENC if it\nworks, but software on a farm)", read};
}

Command farm_command(std::vector<OptionGroup> groups) {
  groups.front().options.front().help =
      "Video, sequence (%04d.png), .y4m, .raw or .yuv, on a\ndisk that the nodes share";
  groups.insert(groups.begin() + 1, slurm_options());
  return {.name = "farm",
          .summary = "Render in chunks on Slurm, and join them",
          .example = "trip.seamline -o trip.mp4 --chunks 40 --cpus-per-task 16",
          .files_name = "PROJECT",
          .files_help = "Any that render takes",
          .groups = std::move(groups),
          .run = run_farm};
}

Command farm_task_command() {
  const Reader frames = [](Arguments& arguments, Text text) {
    arguments.frames = read_frames(text);
    arguments.names_frames = true;
  };
  return {.name = "farm-task",
          .summary = "What farm's jobs run: one chunk, or the join",
          .example = "trip.mp4.farm/5f0c1d2e3a4b6978 --frames 0:900",
          .files_name = "FOLDER",
          .files_help = "That of a farm render",
          .groups = {{"Options",
                      {{"--frames", "A:B", "The chunk to render; without it, join them all", frames}}}},
          .run = run_farm_task};
}

Command join_command(std::vector<Option> common) {
  common.insert(common.begin(),
                {"-o,--output", "FILE", "Video (.mp4 .mov .mkv)", to(&Arguments::output, verbatim), true});
  return {.name = "join",
          .summary = "Join videos from render --frames, without encoding the picture again",
          .example = "part*.mp4 -o trip.mp4",
          .files_name = "FILE",
          .files_help = "The parts, in any order",
          .many_files = true,
          .groups = {{"Options", std::move(common)}},
          .run = run_join};
}

}  // namespace seamline::cli
