// The real window on the survey's shoots.
#include "tests/bench/shoots.h"
#include "tests/bench/studio_driver.h"

namespace seamline::bench {
namespace {

void run(const std::shared_ptr<Device>& device) {
  if (!has_display()) return;
  const test::Scratch home;
  const Session session(home.path());
  const Shoots shoots;
  const std::pair<std::string, Shoot> rows[] = {{"6 cameras", {.frames = 200}},
                                                {"2 cameras", {.cameras = 2}},
                                                {"24 cameras", {.cameras = 24}},
                                                {"4K cameras", {.scale = 3}},
                                                {"10-bit", {.recording = Recording::hevc_10_bit}},
                                                {"Bayer", {.recording = Recording::bayer}},
                                                {"An hour", kHourShoot}};
  for (const auto& [name, shoot] : rows) {
    if (!wanted(name)) continue;
    const Filmed filmed = shoots[shoot];
    std::optional<Studio> studio;
    const double first_ms = time_ms([&] { studio.emplace(*device, filmed.project); });
    report({name + ", the first picture", first_ms, "ms", at_most(2000), studio->view_size()});
    report({name + ", a slider moved", studio->edit_ms(), "ms", at_most(100)});
    report({name + ", a seek, until sharp", studio->seek_ms(), "ms"});
  }
}

const Group kGroup("survey_studio", &run);

}  // namespace
}  // namespace seamline::bench
