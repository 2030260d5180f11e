#include "app/cli/cli.h"

#include <algorithm>
#include <span>
#include <system_error>

#include "app/cli/console.h"
#include "app/cli/interruption.h"
#include "app/cli/parser.h"
#include "compute/core/secrets.h"

namespace seamline::cli {
namespace {

constexpr int kFailed = 1;
constexpr int kWrongCall = 2;

int run_command(const Command& command, const Arguments& arguments) {
  Console console(arguments.quiet);
  const Interruption interruption;
  try {
    command.run(arguments, console);
    return 0;
  } catch (const UsageError& error) {
    console.fail(error.what());
    return kWrongCall;
  } catch (const std::bad_alloc&) {
    console.fail("out of memory; choose a smaller size, or close other programs");
  } catch (const std::system_error& error) {
    console.fail(error.code() == std::errc::resource_unavailable_try_again
                     ? "cannot start a thread: out of memory, or past the account's limit on processes"
                     : error.what());
  } catch (const std::exception& error) {
    console.fail(error.what());
  }
  return kFailed;
}

}  // namespace

bool handles(int argc, const char* const* argv) {
  if (argc < 2) return false;
  const std::string_view first = argv[1];
  if (first == "-h" || first == "--help" || first == "--version") return true;
  if (std::ranges::count(command_table(), first, &Command::name) > 0) return true;
  // A bare word that names no file is a mistyped command.
  std::error_code unreadable;
  return !first.starts_with('-') && first.find_first_of("./") == std::string_view::npos &&
         !std::filesystem::exists(first, unreadable);
}

int run(int argc, const char* const* argv) {
  for (const char* word : std::span(argv, argc)) hide_secrets(word);
  const std::vector<Command> commands = command_table();
  Arguments arguments;
  try {
    const Command* command = parse(commands, argc, argv, arguments);
    return command != nullptr ? run_command(*command, arguments) : 0;
  } catch (const UsageError& error) {
    Console().fail(error.what());
    return kWrongCall;
  }
}

}  // namespace seamline::cli
