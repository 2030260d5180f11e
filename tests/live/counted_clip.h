// Footage whose every picture says which it is, and what a rig shows of it.
#pragma once

#include <QString>

#include "compute/live/live_rig.h"

namespace seamline::test {

inline constexpr int kCountedRate = 20;
inline constexpr int kCountedCycle = 100;

/// H.264 and AAC. Each picture is one grey, which counts up to kCountedCycle and starts again,
/// and a click starts with every tenth.
void write_counted_clip(const QString& file, int seconds, const QString& size = "64x48", int b_frames = 0);

[[nodiscard]] int count_in(const LiveRig& rig, const Image& picture);
/// By how many pictures `second` shows an earlier one than `first`.
[[nodiscard]] int frames_behind(const LiveRig& rig, int first, int second);
/// How much later than its picture a source's next click is heard. Nothing if the machine was too busy to
/// tell.
[[nodiscard]] std::optional<double> click_lag_seconds(const LiveRig& rig, int source, bool programme = false);

/// A camera for each.
[[nodiscard]] Project project_with(std::vector<Source> sources);
[[nodiscard]] bool all_are(const LiveRig& rig, InputPhase phase);
/// For a failure's message.
[[nodiscard]] std::string summary_of(const LiveRig& rig);

}  // namespace seamline::test

#define VERIFY_EVENTUALLY(rig, ...) \
  QVERIFY2(seamline::test::eventually([&] { return __VA_ARGS__; }), seamline::test::summary_of(rig).c_str())
