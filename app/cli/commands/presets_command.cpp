#include <fmt/format.h>

#include "app/cli/commands/automatic_commands.h"
#include "app/cli/commands/commands.h"
#include "compute/jobs/setup/preset_library.h"

namespace seamline::cli {
namespace {

void list_presets(const Arguments& arguments, Console& console) {
  Report::List list;
  std::string text;
  for (const Preset& preset : presets()) {
    list.emplace_back(Report::Fields{{"name", preset.name}, {"title", preset.title}, {"own", preset.own}});
    text += fmt::format("{:<16} {}\n", printable(preset.name), preset.own ? "Your own" : preset.title);
  }
  conclude(arguments, console, {{"folder", preset_folder().string()}, {"presets", list}}, text);
}

}  // namespace

Option template_option() {
  return {"--template", "NAME|PROJECT",
          "Lenses, poses and masks from a project, or from one of\n`seamline presets`",
          [](Arguments& arguments, const std::string& text) { arguments.template_name = text; }};
}

std::vector<Option> preset_options() {
  return {{"--save", "NAME", "Keep the project's rig under this name",
           [](Arguments& arguments, const std::string& text) { arguments.saved_preset = text; }},
          {"--delete", "NAME", "Delete one of your own",
           [](Arguments& arguments, const std::string& text) { arguments.deleted_preset = text; }}};
}

void run_presets(const Arguments& arguments, Console& console) {
  const std::string& saved = arguments.saved_preset;
  const std::string& deleted = arguments.deleted_preset;
  if (!saved.empty() && !deleted.empty())
    throw UsageError("--save and --delete are separate calls; drop one");
  if (saved.empty() != arguments.files.empty()) {
    throw UsageError("a PROJECT and --save NAME go together; see `seamline presets --help`");
  }
  if (!saved.empty()) {
    save_preset(open_named_project(arguments, console), saved, arguments.overwriting());
    conclude_writing(arguments, console, {{"saved", saved}}, "Saved the preset " + saved);
  } else if (!deleted.empty()) {
    delete_preset(deleted);
    conclude_writing(arguments, console, {{"deleted", deleted}}, "Deleted the preset " + deleted);
  } else {
    list_presets(arguments, console);
  }
}

}  // namespace seamline::cli
