#include "app/cli/commands/masks_command.h"

#include <fmt/ranges.h>

#include "app/cli/commands/commands.h"
#include "app/cli/commands/trouble_report.h"
#include "app/cli/option_readers.h"
#include "app/cli/project_output.h"
#include "compute/core/limits.h"
#include "compute/jobs/seams/mask_files.h"
#include "compute/jobs/seams/masks_job.h"

namespace seamline::cli {
namespace {

std::vector<int> read_order(std::string_view text) {
  std::vector<int> order;
  if (text == "auto") return order;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    order.push_back(static_cast<int>(read_integer(text.substr(start, end - start), 0, kMaxCameras - 1)));
    start = end + 1;
  }
  return order;
}

std::optional<double> read_scale(std::string_view text) {
  return text == "auto" ? std::nullopt : std::optional(read_number(text));
}

/// The settings that have a say only in where the seams go.
auto routing_of(const SeamSettings& settings) {
  return std::tie(settings.order, settings.cut, settings.distortion_exponent, settings.distortion_threshold,
                  settings.search_radius);
}

struct Outcome {
  Report::Fields fields;
  std::string text;
};

Outcome optimise(const std::shared_ptr<Device>& device, Project& project, const MasksJob& job,
                 Console& console) {
  MasksResult result = optimise_masks(device, project, job, console.progress(""));
  project.seams.keys = std::move(result.keys);
  return {{{"order", Report::List(result.order.begin(), result.order.end())},
           {"cost_before", result.cost_before},
           {"cost_in_order", result.cost_in_order},
           {"cost_after", result.cost_after},
           {"frames_measured", result.frames_measured},
           {"planned", result.planned}},
          fmt::format("Cost before  {:8.3f}  with the cameras as numbered\n"
                      "In order     {:8.3f}  {}\n"
                      "Cost after   {:8.3f}  on {}{}\n",
                      result.cost_before, result.cost_in_order, fmt::join(result.order, ","),
                      result.cost_after, count_of(result.frames_measured, "frame"),
                      result.planned ? ", before planning round what moves" : "")};
}

}  // namespace

OptionGroup masks_options() {
  using S = SeamSettings;
  const auto setting = [](auto read, auto field) {
    return to_project(read, &Project::seams, &Seams::settings, field);
  };
  const auto whole = between(0, 1'000'000);
  return {"Seams (the project's own unless given)",
          {{"--distortion-exponent", "0.1..10", "Power to which distortion is raised (3)",
            setting(read_number, &S::distortion_exponent)},
           {"--distortion-threshold", "0..1", "Distortion above which a camera yields (0.2)",
            setting(read_number, &S::distortion_threshold)},
           {"--overlap", "DEGREES", "How far a camera may reach past its seam (10)",
            setting(read_number, &S::overlap_degrees)},
           {"--max-overlap", "COUNT", "Most cameras that blend at one point (2)",
            setting(whole, &S::max_overlap)},
           {"--search-radius", "0..8", "Mismatch, in working pixels, that is forgiven (1)",
            setting(whole, &S::search_radius)},
           {"--mask-scale", "0.01..1|auto", "Size of the masks, as a fraction of the footage's (auto)",
            setting(read_scale, &S::mask_scale)},
           {"--panorama-width", "128..4096", "Of the working panorama (1024)",
            setting(whole, &S::panorama_width)},
           {"--order", "I,J,...|auto", "Blending order of all the cameras (auto: the cheapest)",
            setting(read_order, &S::order)},
           {"--no-cut", "", "Leave the seams where the order puts them",
            setting([](Text) { return false; }, &S::cut)},
           {"--cut", "", "Move them to their cheapest cuts (the default)",
            setting([](Text) { return true; }, &S::cut)},
           {"--fixed-seams", "", "One set of seams for a video, in place of planned ones",
            sets(&Arguments::fixed_seams)}}};
}

OptionGroup mask_file_options() {
  return {"Masks",
          {{"--frames", "A:B", "From frame A up to but not including B", to(&Arguments::frames, read_frames)},
           {"--feather", "DEGREES", "Width of the blend across a seam (6)",
            to_project(read_number, &Project::feather_degrees)},
           {"--keep-seams", "", "Do not optimise; only apply a new feather, overlap or scale",
            sets(&Arguments::keep_seams)},
           {"--write-masks", "DIR", "Write the first frame's masks as DIR/camera-0.png, ...",
            to(&Arguments::masks_to, verbatim)},
           {"--read-masks", "DIR", "Take such files as the masks, in place of optimising",
            to(&Arguments::masks_from, verbatim)},
           {"--worst", "COUNT", "Only list the moments at which the present seams look worst",
            to(&Arguments::worst_moments, between(1, 1000))}}};
}

void run_masks(const Arguments& arguments, Console& console) {
  if (arguments.worst_moments > 0) return report_trouble(arguments, console);
  const bool reading = !arguments.masks_from.empty();
  if (reading && arguments.keep_seams)
    throw UsageError("--read-masks replaces the seams that --keep-seams keeps; drop one");
  const Project opened = open_named_project(arguments, console);
  Project project = opened;
  arguments.apply_to(project);
  if (arguments.keep_seams && routing_of(project.seams.settings) != routing_of(opened.seams.settings)) {
    throw UsageError(
        "a new order, cut, distortion or search radius moves the seams that --keep-seams keeps; drop one");
  }
  std::optional<ProjectOutput> output;
  if (!arguments.keep_seams || project != opened || !arguments.output.empty())
    output.emplace(arguments, project);
  std::optional<MaskFiles> files;
  if (!arguments.masks_to.empty()) files.emplace(project, arguments.masks_to, arguments.overwriting());

  const auto device = Device::open(arguments.device);
  const MasksJob job{arguments.frames.first, arguments.frames.end, arguments.fixed_seams};
  Outcome outcome;
  if (reading) {
    project.seams.keys = keys_with_masks(device, project, read_masks(project, arguments.masks_from), job,
                                         console.progress(""));
  } else if (!arguments.keep_seams) {
    outcome = optimise(device, project, job, console);
  } else if (project != opened) {
    Optimiser optimiser(device);
    project.seams.keys = refeathered_keys(optimiser, project, console.progress(""));
  }

  const std::int64_t keys = std::ssize(project.seams.keys);
  outcome.fields.push_back({"keys", keys});
  if (output) {
    output->save(project);
    outcome.fields.push_back({"output", output->path().string()});
    outcome.text +=
        fmt::format("Wrote {} with {}\n", printable(output->path().string()), count_of(keys, "seam key"));
  }
  if (files) {
    Report::List names;
    for (const auto& file : files->write(first_masks(device, project, job, console.progress(""))))
      names.emplace_back(file.string());
    outcome.text += fmt::format("Wrote {} to {}\n", count_of(std::ssize(names), "mask"),
                                printable(arguments.masks_to.string()));
    outcome.fields.push_back({"masks", std::move(names)});
  }
  conclude(arguments, console, std::move(outcome.fields), arguments.quiet ? "" : outcome.text);
}

}  // namespace seamline::cli
