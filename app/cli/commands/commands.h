// What each subcommand does. They throw Error, or UsageError for a wrong call.
#pragma once

#include "app/cli/arguments.h"
#include "app/cli/console.h"
#include "app/cli/report.h"
#include "compute/core/text.h"

namespace seamline::cli {

void run_render(const Arguments& arguments, Console& console);
void run_convert(const Arguments& arguments, Console& console);
void run_demo(const Arguments& arguments, Console& console);
void run_locate(const Arguments& arguments, Console& console);
void run_info(const Arguments& arguments, Console& console);

/// The project that the call names. Its notes go to the console.
[[nodiscard]] Project open_named_project(const Arguments& arguments, Console& console);

/// Ends a command: prints `fields` and the notes with --json, and otherwise `text`.
void conclude(const Arguments& arguments, Console& console, Report::Fields fields, std::string_view text);

/// The same for a command that wrote a file, with a line that --quiet drops.
void conclude_writing(const Arguments& arguments, Console& console, Report::Fields fields,
                      const std::string& summary);

/// A call that writes pictures to its -o.
struct ExportCall {
  /// Throws UsageError if the options do not suit the output, and Error without the device.
  explicit ExportCall(const Arguments& call);

  /// Reports what was written, and `more` with --json.
  void conclude(Console& console, const ExportResult& result, const Report::Fields& more = {}) const;

  const Arguments& arguments;
  std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();
  std::shared_ptr<Device> device;
  ExportOptions options;
};

/// The project that a call names, as its options would have it rendered.
struct RenderCall {
  RenderCall(const Arguments& arguments, Console& console);

  Project project;
  ExportCall call;
};

/// Null in the place of an empty text.
[[nodiscard]] Report unless_empty(const std::string& text);
[[nodiscard]] Report describe_cameras(const Project& project);
[[nodiscard]] Report::Fields describe_format(const ImageFormat& format);
[[nodiscard]] Report describe_decoder(const DecoderInfo& decoder);

}  // namespace seamline::cli
