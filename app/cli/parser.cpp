#include "app/cli/parser.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "compute/core/address.h"

namespace seamline::cli {
namespace {

void add_option(CLI::App& app, const std::string& group, const Option& option, Arguments& arguments) {
  const auto read = [&](const std::string& value) {
    try {
      if (value.empty() && !option.value_name.empty()) throw UsageError("the value is empty");
      option.read(arguments, value);
    } catch (const Error& error) {
      throw UsageError("{} {}: {}", option.name.substr(option.name.find("--")), value, error.what());
    }
  };
  if (option.many) {
    const auto read_each = [read](const CLI::results_t& values) {
      std::ranges::for_each(values, read);
      return true;
    };
    app.add_option(option.name, read_each, option.help)
        ->type_name(option.value_name)
        ->expected(1, -1)
        ->allow_extra_args()
        ->group(group);
    return;
  }
  CLI::Option* added = option.value_name.empty()
                           ? app.add_flag_callback(
                                 option.name, [read] { read({}); }, option.help)
                           : app.add_option_function<std::string>(option.name, read, option.help)
                                 ->type_name(option.value_name)
                                 ->take_last();
  added->trigger_on_parse(option.repeats);
  added->group(group)->required(option.required);
}

void add_command(CLI::App& app, const Command& command, Arguments& arguments) {
  CLI::App& sub = *app.add_subcommand(command.name, command.summary);
  sub.group("Commands");
  sub.footer(fmt::format("Example: seamline {} {}", command.name, command.example));

  const auto read_files = [&arguments,
                           takes_addresses = command.takes_addresses](const CLI::results_t& names) {
    if (std::ranges::any_of(names, &std::string::empty)) throw UsageError("a file's name is empty");
    for (const std::string& name : names) {
      if (!takes_addresses && Address::parse(name)) {
        throw UsageError(
            "{} is an address, not a file; make a project of it with `seamline new`, and run `seamline live`",
            public_address(name));
      }
    }
    arguments.files.assign(names.begin(), names.end());
    return true;
  };
  CLI::Option* files = sub.add_option(command.files_name, read_files, command.files_help);
  files->required(command.needs_file);
  if (command.many_files) files->expected(1, -1)->allow_extra_args();
  for (const OptionGroup& group : command.groups) {
    for (const Option& option : group.options) add_option(sub, group.title, option, arguments);
  }
}

}  // namespace

const Command* parse(std::span<const Command> commands, int argc, const char* const* argv,
                     Arguments& arguments) {
  CLI::App app("Seamline stitches multi-camera and dual-fisheye footage into 360° panoramas.", "seamline");
  app.set_version_flag("--version", "Seamline " SEAMLINE_VERSION, "Print the version and exit");
  app.footer(
      "`seamline COMMAND --help` lists a command's options. Without a command the studio opens:\n"
      "  seamline [--device auto|cpu|cuda] [PROJECT | FILE... | --demo]\n"
      "Exit status: 0 done, 1 failed, 2 wrong call.");
  app.get_formatter()->column_width(42);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.require_subcommand(1);
  for (const Command& command : commands) add_command(app, command, arguments);

  const auto called = std::ranges::find(commands, argv[1], &Command::name);
  // CLI11 takes them last first, and would split a file named [a,b] as a list.
  std::vector<std::string> words(std::reverse_iterator(argv + argc), std::reverse_iterator(argv + 1));
  for (std::string& word : words) {
    if (word.starts_with('[') && word.ends_with(']')) word.insert(0, "./");
  }
  try {
    app.parse(words);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return nullptr;
  } catch (const CLI::ParseError& error) {
    if (called == commands.end()) throw UsageError("{} is not a command; see `seamline --help`", argv[1]);
    // CLI11 would list these last first.
    if (dynamic_cast<const CLI::ExtrasError*>(&error) != nullptr) {
      throw UsageError("{0} does not take {1}; see `seamline {0} --help`", called->name,
                       fmt::join(app.remaining(true), " "));
    }
    throw UsageError("{}; see `seamline {} --help`", error.what(), called->name);
  }
  return &*std::ranges::find(commands, app.get_subcommands().front()->get_name(), &Command::name);
}

}  // namespace seamline::cli
