#include "app/cli/commands/live_report.h"

#include <algorithm>

#include "app/cli/commands/commands.h"
#include "compute/core/address.h"

namespace seamline::cli {

std::string name_of(const OutputStatus& output) {
  return output.file.empty() ? public_address(output.destination.address, AddressUse::output)
                             : output.file.string();
}

std::string status_line(const ShowStatus& show, std::span<const InputState> inputs) {
  const auto seconds = static_cast<std::int64_t>(show.seconds);
  std::string line = fmt::format(
      "{}:{:02}:{:02}  {:.1f} frames/s  {} dropped  delay {:.0f} ms  {} of {} inputs live", seconds / 3600,
      seconds / 60 % 60, seconds % 60, show.frames_per_second, show.dropped, 1000 * show.delay_seconds,
      std::ranges::count(inputs, InputPhase::live, &InputState::phase), inputs.size());
  for (const OutputStatus& output : show.outputs) {
    const std::optional<Address> address = Address::parse(output.destination.address);
    const std::string name =
        address ? address->scheme : std::filesystem::path(name_of(output)).filename().string();
    line += output.phase == OutletPhase::sending
                ? fmt::format("  {} {:.0f} kb/s", name, output.kilobits_per_second)
                : fmt::format("  {} {}", name, name_of(output.phase));
  }
  return line;
}

std::string summary_of(const ShowStatus& show) {
  std::string text = fmt::format("Stitched {:.1f} s: {}, {} dropped\n", show.seconds,
                                 count_of(show.frames, "frame"), show.dropped);
  for (const OutputStatus& output : show.outputs) {
    text += fmt::format("  {}: {:.1f} s of {}x{} ({}), {:.1f} MB", printable(name_of(output)), output.seconds,
                        output.size.width, output.size.height, output.encoder,
                        static_cast<double>(output.bytes) / 1e6);
    if (output.dropped > 0) text += ", missed " + count_of(output.dropped, "frame");
    if (output.reconnections > 0) text += ", " + count_of(output.reconnections, "reconnection");
    text += '\n';
  }
  return text;
}

Report::Fields describe_show(const ShowStatus& show, std::span<const InputState> inputs) {
  Report::List sources;
  for (const InputState& input : inputs) {
    sources.emplace_back(Report::Fields{
        {"input", input.name},
        {"state", std::array{"connecting", "live", "silent"}.at(static_cast<std::size_t>(input.phase))},
        {"error", unless_empty(input.error)},
        {"decoder", describe_decoder(input.decoder)},
        {"dropped", input.dropped},
        {"late", input.late},
        {"reconnections", input.reconnections}});
  }
  Report::List outputs;
  for (const OutputStatus& output : show.outputs) {
    outputs.emplace_back(Report::Fields{{"output", name_of(output)},
                                        {"flat", output.destination.reframed},
                                        {"width", output.size.width},
                                        {"height", output.size.height},
                                        {"encoder", output.encoder},
                                        {"seconds", output.seconds},
                                        {"frames", output.frames},
                                        {"bytes", output.bytes},
                                        {"dropped", output.dropped},
                                        {"reconnections", output.reconnections},
                                        {"error", unless_empty(output.error)}});
  }
  return {{"seconds", show.seconds}, {"rate", show.rate.to_string()},
          {"frames", show.frames},   {"dropped", show.dropped},
          {"inputs", sources},       {"outputs", outputs}};
}

}  // namespace seamline::cli
