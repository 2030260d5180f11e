// What each subcommand does. They throw Error, or UsageError for a wrong call.
#pragma once

#include "app/cli/arguments.h"
#include "app/cli/console.h"
#include "app/cli/report.h"

namespace seamline::cli {

void run_new(const Arguments& arguments, Console& console);
void run_render(const Arguments& arguments, Console& console);
void run_convert(const Arguments& arguments, Console& console);
void run_demo(const Arguments& arguments, Console& console);
void run_locate(const Arguments& arguments, Console& console);
void run_info(const Arguments& arguments, Console& console);

/// The project that the call names. Its notes go to the console.
[[nodiscard]] Project open_named_project(const Arguments& arguments, Console& console);

/// Ends a command: prints `fields` and the notes with --json, and otherwise `text`.
void conclude(const Arguments& arguments, Console& console, Report::Fields fields, std::string_view text);

[[nodiscard]] Report describe_cameras(const Project& project);
[[nodiscard]] Report::Fields describe_format(const ImageFormat& format);
[[nodiscard]] Report describe_decoder(const DecoderInfo& decoder);

}  // namespace seamline::cli
