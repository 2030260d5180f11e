#include "app/cli/commands/depth_command.h"

#include <algorithm>

#include "app/cli/commands/commands.h"
#include "app/cli/commands/depth_report.h"
#include "app/cli/option_readers.h"
#include "compute/core/limits.h"
#include "compute/jobs/depth/depth_export.h"
#include "compute/jobs/depth/pair_project.h"
#include "compute/jobs/export/input_guard.h"
#include "compute/media/write/depth_writers.h"
#include "compute/project/project_file.h"
#include "compute/stitch/parallax.h"

namespace seamline::cli {
namespace {

std::pair<std::string_view, std::string_view> halves(std::string_view text, char between,
                                                     std::string_view form) {
  const std::size_t at = text.find(between);
  if (at == std::string_view::npos) throw UsageError("expected {}", form);
  return {text.substr(0, at), text.substr(at + 1)};
}

std::optional<DisparityRange> read_range(Text text) {
  if (text == "auto") return std::nullopt;
  const auto [least, most] = halves(text, ':', "MIN:MAX, such as 0:127, or auto");
  const DisparityRange range{static_cast<int>(read_integer(least, -kMaxImageSide, kMaxImageSide)),
                             static_cast<int>(read_integer(most, -kMaxImageSide, kMaxImageSide))};
  if (range.max < range.min) throw UsageError("expected the lesser first");
  return range;
}

std::optional<CameraPair> read_pair(Text text) {
  if (text == "rig") return std::nullopt;
  const auto [left, right] = halves(text, ',', "two cameras, such as 0,1, or rig");
  return CameraPair{static_cast<int>(read_integer(left, 0, kMaxCameras - 1)),
                    static_cast<int>(read_integer(right, 0, kMaxCameras - 1))};
}

double read_positive(std::string_view text) {
  const double value = read_number(text);
  if (value <= 0) throw UsageError("expected a number above 0");
  return value;
}

double read_share(Text text) {
  const double value = read_number(text);
  if (value < 0 || value > 1) throw UsageError("expected a number from 0 to 1");
  return value;
}

std::pair<double, double> read_ends(Text text) {
  const auto [first, second] = halves(text, ':', "LOW:HIGH, such as 0.5:10");
  const std::pair ends{read_number(first), read_number(second)};
  if (ends.second <= ends.first) throw UsageError("expected the lesser first");
  return ends;
}

std::string read_content(Text text) {
  if (std::ranges::count(kContents, text) == 0)
    throw UsageError("expected one of {}", fmt::join(kContents, ", "));
  return text;
}

bool read_top_bottom(Text text) {
  if (text != "side-by-side" && text != "top-bottom") throw UsageError("expected side-by-side or top-bottom");
  return text == "top-bottom";
}

/// The call's project, with all its options applied.
Project project_of(const Arguments& arguments, Console& console, std::filesystem::path& protected_file) {
  const std::vector<std::filesystem::path>& files = arguments.files;
  if (files.size() > 2)
    throw UsageError("depth takes a project, a left and a right file, or one file that holds both");
  const bool named = files.size() == 1 && is_project_file(files.front());
  if (arguments.top_bottom && (named || files.size() == 2))
    throw UsageError("--layout is for one file that holds both views");
  Project project;
  if (named) {
    if (arguments.baseline_metres || arguments.focal_pixels) {
      throw UsageError("--baseline and --focal are for a pair of files; a project has its own");
    }
    project = open_named_project(arguments, console);
    project.export_settings = {};
    protected_file = files.front();
    arguments.apply_to(project);
    return project;
  }

  for (const auto& edit : arguments.project_edits) edit(project);
  protected_file = project.depth.calibration;
  if (arguments.baseline_metres && !arguments.focal_pixels && protected_file.empty()) {
    throw UsageError("--baseline gives metres only with --focal or --calibration");
  }
  if (arguments.focal_pixels && !protected_file.empty())
    throw UsageError("--calibration gives the focal length; drop --focal");
  ImportedProject pair =
      pair_project(files, {arguments.input_format(),
                           arguments.top_bottom ? PairLayout::top_bottom : PairLayout::side_by_side,
                           protected_file, arguments.baseline_metres, arguments.focal_pixels});
  for (const std::string& note : pair.notes) console.note(note);
  arguments.apply_to(pair.project);
  pair.project.depth.calibration.clear();  // It is in the cameras now.
  return std::move(pair.project);
}

void check_call(const Arguments& arguments, const Project& project) {
  Project asked;
  for (const auto& edit : arguments.project_edits) edit(asked);
  if (project.depth.pair) {
    if (arguments.size) throw UsageError("--size is for a rig's map; a pair's has the size of its pictures");
    if (asked.depth.nearest_metres) throw UsageError("--nearest is for a rig; give a pair --disparities");
  } else if (asked.depth.disparities || !asked.depth.calibration.empty()) {
    throw UsageError("--disparities and --calibration are for a pair; choose one with --pair");
  } else if (asked.depth.nearest_metres && !has_positions(project)) {
    throw UsageError("--nearest is in metres, and the project has no camera positions; drop it");
  }
}

DepthExportOptions options_of(const Arguments& arguments, const Project& project,
                              const ExportOptions& output) {
  DepthExportOptions options{.output = output,
                             .settings = project.export_settings,
                             .size = arguments.size,
                             .picture_share = arguments.picture_share};
  if (arguments.picture_share > 0 || arguments.colour_ends) options.content = DepthContent::colour;
  if (!arguments.depth_content.empty()) {
    const auto named =
        static_cast<DepthContent>(std::ranges::find(kContents, arguments.depth_content) - kContents.begin());
    if (options.content.value_or(named) != named)
      throw UsageError("--colours and --picture are for --content colour");
    options.content = named;
  }
  if (!arguments.colour_ends) return options;
  const auto low = static_cast<float>(arguments.colour_ends->first);
  const auto high = static_cast<float>(arguments.colour_ends->second);
  options.scale = {DepthQuantity::disparity, low, high};
  if (coloured_quantity(project) == DepthQuantity::distance) {
    if (low <= 0) throw UsageError("--colours takes distances here, which are above 0");
    options.scale = {DepthQuantity::distance, high, low};
  }
  return options;
}

void run_depth(const Arguments& arguments, Console& console) {
  if (depth_output(arguments.output).kind != OutputKind::video && arguments.names_codec) {
    throw UsageError("--codec is for .mp4, .mov and .mkv files, not for {}; drop it",
                     arguments.output.string());
  }
  ExportCall call(arguments);
  const Project project = project_of(arguments, console, call.options.project_file);
  check_call(arguments, project);
  std::optional<AtomicFile> claim;
  if (const std::filesystem::path& saved = arguments.saved_project; !saved.empty()) {
    if (!has_extension(saved, kProjectExtension))
      throw UsageError("--save-project needs a name that ends in {}", kProjectExtension);
    InputGuard guard(project);
    guard.protect(call.options.project_file);
    guard.check(saved);
    claim.emplace(saved, arguments.overwriting());
  }

  const DepthExportResult result = export_depth(
      call.device, project, options_of(arguments, project, call.options), console.progress("frames"));
  if (claim) {
    Project kept = project;
    kept.export_settings = {};
    save_project(kept, arguments.saved_project, arguments.overwriting());
  }
  for (const DepthHint& hint : result.last.hints) console.note(hint.text);
  call.conclude(console, result.output, describe_depth(result, project));
  if (!arguments.json && !arguments.quiet && arguments.output != "-") print(summary_of(result));
}

}  // namespace

Command depth_command(OptionGroup writing, OptionGroup encoding, OptionGroup inputs) {
  const auto setting = [](auto read, auto field) { return to_project(read, &Project::depth, field); };
  const auto absolute_path = [](Text text) { return std::filesystem::absolute(text); };
  using S = DepthSettings;
  writing.options.front().help =
      "Floats (.pfm .exr .raw -), millimetres (.png .tif), points (.ply),\ncolours (.png .jpg), video (.mp4 "
      ".mov .mkv), or a sequence (%04d.pfm)";
  writing.options.push_back({"--save-project", "FILE.seamline",
                             "Keep the pair and the settings, for the studio",
                             to(&Arguments::saved_project, verbatim)});
  return {
      .name = "depth",
      .summary = "Measure a stereo pair's disparity and distance, or a rig's 360° distance",
      .example = "left.png right.png -o disparity.pfm",
      .files_name = "FILE",
      .files_help = "LEFT RIGHT, one file that holds both, or a project",
      .many_files = true,
      .groups = {std::move(writing),
                 {"Matching (the project's own unless given)",
                  {{"--method", choices<StereoMethod>(), "Fast, or accurate (sgm)",
                    setting(read_choice<StereoMethod>, &S::method)},
                   {"--disparities", "MIN:MAX", "Left x minus right x, both included (found)",
                    setting(read_range, &S::disparities)},
                   {"--fill", "", "Fill holes from their farther side",
                    setting([](Text) { return true; }, &S::fill)},
                   {"--confidence", "0..1", "The least lead of a match over its runner-up (0.05)",
                    setting(read_share, &S::confidence)},
                   {"--consistency", "PIXELS", "How far left and right may disagree (1)",
                    setting(read_number, &S::consistency_pixels)},
                   {"--speckle", "PIXELS", "SGM: smaller islands are invalid (100)",
                    setting(between(0, 1'000'000), &S::speckle_pixels)},
                   {"--median", "on|off", "SGM: the median filters (on)", setting(read_switch, &S::median)}}},
                 {"Cameras",
                  {{"--calibration", "FILE", "OpenCV's, Kalibr's or Middlebury's, to rectify and give metres",
                    setting(absolute_path, &S::calibration)},
                   {"--baseline", "METRES", "Between the lenses; with --focal, or to scale a calibration",
                    to(&Arguments::baseline_metres, read_positive)},
                   {"--focal", "PIXELS", "Of a pair that is already rectified",
                    to(&Arguments::focal_pixels, read_positive)},
                   {"--layout", "side-by-side|top-bottom", "Of one file that holds both views (side-by-side)",
                    to(&Arguments::top_bottom, read_top_bottom)},
                   {"--pair", "LEFT,RIGHT|rig", "Two cameras of a project, or all",
                    setting(read_pair, &S::pair)},
                   {"--nearest", "METRES", "The nearest distance that a rig looks for (5 baselines)",
                    setting(read_positive, &S::nearest_metres)},
                   {"--size", "WxH", "Of a rig's map (its detail, up to 2048x1024)",
                    to(&Arguments::size, read_size)}}},
                 {"Content",
                  {{"--content", fmt::format("{}", fmt::join(kContents, "|")),
                    "What the file holds (follows its type)", to(&Arguments::depth_content, read_content)},
                   {"--colours", "LOW:HIGH", "The colour map's ends: distances, or else disparities (found)",
                    to(&Arguments::colour_ends, read_ends)},
                   {"--picture", "0..1", "How much of the picture shows through the colours (0)",
                    to(&Arguments::picture_share, read_share)}}},
                 std::move(encoding),
                 std::move(inputs)},
      .run = run_depth};
}

}  // namespace seamline::cli
