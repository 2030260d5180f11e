#include "app/cli/finish_options.h"

#include "app/cli/option_readers.h"
#include "compute/compose/placement.h"

namespace seamline::cli {
namespace {

namespace fs = std::filesystem;

Option adds(std::string name, std::string help, const Overlay& like) {
  const Reader read = [like](Arguments& arguments, Text text) {
    arguments.overlays.emplace_back(like).file = fs::absolute(text);
  };
  return {
      .name = std::move(name), .value_name = "FILE", .help = std::move(help), .read = read, .repeats = true};
}

Option adjusts(std::string name, std::string value_name, std::string help, void (*change)(Overlay&, Text)) {
  const Reader read = [change](Arguments& arguments, Text text) {
    if (arguments.overlays.empty())
      throw UsageError("put it after the --overlay, --nadir, --layer or --caption that it is for");
    change(arguments.overlays.back(), text);
  };
  return {.name = std::move(name),
          .value_name = std::move(value_name),
          .help = std::move(help),
          .read = read,
          .repeats = true};
}

void set_place(Overlay& overlay, Text text) {
  const std::size_t comma = text.find(',');
  if (comma == std::string::npos) throw UsageError("expected two numbers, such as 30,-10");
  const Point place{read_number(text.substr(0, comma)), read_number(text.substr(comma + 1))};
  if (overlay.kind == OverlayKind::caption) {
    overlay.offset = place;
  } else {
    overlay.place.yaw_degrees = place.x;
    overlay.place.pitch_degrees = place.y;
  }
}

void set_width(Overlay& overlay, Text text) {
  if (overlay.kind == OverlayKind::caption) {
    overlay.width_fraction = read_number(text);
  } else {
    overlay.width_degrees = read_number(text);
  }
}

fs::path read_lut(Text text) {
  return text == "none" ? fs::path() : fs::absolute(text);
}

}  // namespace

OptionGroup overlay_options() {
  const Reader drop = [](Arguments& arguments, Text /*text*/) {
    arguments.project_edits.emplace_back([](Project& project) { project.overlays.clear(); });
  };
  return {"Overlays (added over the project's own; each --overlay-* is for the one before it)",
          {adds("--overlay", "A flat picture on the sphere, 30° wide, ahead", {}),
           adds("--nadir", "The same straight down, 45° wide", nadir_patch({})),
           adds("--layer", "A picture on the equirectangular panorama, 360° wide",
                {.kind = OverlayKind::layer, .width_degrees = 360.0}),
           adds("--caption", "A picture that stays in the frame, 0.2 of its width",
                {.kind = OverlayKind::caption}),
           adjusts("--overlay-at", "A,B",
                   "Yaw and pitch in degrees; for a caption, right and\ndown from the middle, in frames",
                   set_place),
           adjusts("--overlay-width", "N", "In degrees; for a caption, in frames", set_width),
           adjusts("--overlay-roll", "DEGREES", "Turn it clockwise",
                   [](Overlay& overlay, Text text) { overlay.place.roll_degrees = read_number(text); }),
           adjusts("--overlay-opacity", "0..1", "How much it covers (1)",
                   [](Overlay& overlay, Text text) { overlay.opacity = read_number(text); }),
           adjusts("--overlay-mask", "FILE", "A picture that is white where it shows",
                   [](Overlay& overlay, Text text) { overlay.mask = fs::absolute(text); }),
           {"--no-overlays", "", "Leave out the project's own", drop},
           {"--lut", "FILE.cube|none", "A colour look, under the overlays",
            to_project(read_lut, &Project::look, &Look::file)},
           {"--lut-strength", "0..1", "How much of it",
            to_project(read_number, &Project::look, &Look::strength)}}};
}

std::vector<Option> delivery_options() {
  return {{"--preset", "NAME", fmt::format("{}", fmt::join(kNames<ExportPreset>, ", ")),
           to(&Arguments::preset, read_choice<ExportPreset>)},
          {"--reframe", "", "Write what the virtual camera sees", sets(&Arguments::reframe)}};
}

}  // namespace seamline::cli
