#include "compute/live/find_delays.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "compute/analysis/alignment.h"
#include "compute/analysis/motion_match.h"
#include "compute/analysis/sound_match.h"
#include "compute/device/host_converter.h"
#include "compute/media/live/live_source.h"

namespace seamline {
namespace {

using namespace analysis;

/// What one source showed and heard.
struct Witness {
  int source = 0;
  MotionTrace motion;
  Signal brightness;  ///< Of each frame, from 0 to 255.
  Signal sound;       ///< Mono, at SoundPrint::kRate.
};

struct Evidence {
  double rate = 0;
  std::vector<Witness> witnesses;
  Signal programme;  ///< The sound of the show.
};

void append_mono(std::span<const float> samples, Signal& mono) {
  constexpr std::size_t kGroup = std::size_t{kLiveSampleRate} / SoundPrint::kRate * kLiveChannels;
  for (; samples.size() >= kGroup; samples = samples.subspan(kGroup))
    mono.push_back(std::accumulate(samples.begin(), samples.begin() + kGroup, 0.0F) / kGroup);
}

float mean_of(const ImageView& grey) {
  const auto [width, height] = grey.format.size;
  double sum = 0;
  int rows = 0;
  for (int y = 0; y < height; y += 1 + height / 64, ++rows)
    sum += std::accumulate(grey.row(0, y), grey.row(0, y) + width, 0);
  return static_cast<float>(sum / rows / width);
}

Evidence gather(const LiveRig& rig, const Project& project, double seconds, const Progress& progress) {
  const Rational rate = rig.rate();
  Evidence evidence{rate.to_double()};
  const std::vector<InputState> states = rig.states();
  for (int i = 0; i < std::min(std::ssize(states), std::ssize(project.sources)); ++i) {
    const bool used = std::ranges::any_of(
        project.cameras, [&](const Camera& camera) { return camera.enabled && camera.source == i; });
    if (used && states[i].phase == InputPhase::live && states[i].info->kind != SourceKind::still)
      evidence.witnesses.push_back({i, MotionTrace(evidence.rate)});
  }
  if (evidence.witnesses.empty()) return evidence;

  HostConverter converter(rig.device());
  const Rational start = rig.now();
  const std::int64_t count = std::llround(seconds * evidence.rate);
  std::vector<float> samples;
  for (std::int64_t tick = 0; tick < count && (rig.now() - start).to_double() < seconds + 1; ++tick) {
    rig.wait_until(start + Rational(tick) / rate, progress.stop);
    progress.step(tick, count);
    const LiveFrame frame = rig.read(start + Rational(tick) / rate);
    const Rational heard(std::ssize(evidence.programme), SoundPrint::kRate);
    samples.resize(((rig.now() - start - heard) * SoundPrint::kRate).floor() *
                   (kLiveSampleRate / SoundPrint::kRate) * kLiveChannels);
    rig.read_sound(start + heard, samples);
    append_mono(samples, evidence.programme);
    for (Witness& witness : evidence.witnesses) {
      rig.read_sound_of(witness.source, start + heard, samples);
      append_mono(samples, witness.sound);
      if (witness.source >= std::ssize(frame.pictures) || !frame.pictures[witness.source]) continue;
      const Image grey = converter.grey(frame.pictures[witness.source]);
      witness.motion.add(grey.view());
      witness.brightness.push_back(mean_of(grey.view()));
    }
  }
  return evidence;
}

/// Sound first, and then motion for the cameras that it leaves apart.
Alignment align(const Evidence& evidence, const Progress& progress) {
  const std::vector<Witness>& witnesses = evidence.witnesses;
  Alignment alignment(witnesses.size());
  const auto join = [&](double tolerance_seconds, const auto& compare) {
    std::vector<Link> links;
    for (int b = 1; b < std::ssize(witnesses); ++b) {
      for (int a = 0; a < b; ++a) {
        progress.check();
        if (alignment.group_of(a) == alignment.group_of(b)) continue;
        if (const Match match = compare(a, b); match.verdict == Verdict::matched)
          links.push_back({a, b, match.lag_seconds, match.confidence});
      }
    }
    alignment.join(links, tolerance_seconds);
  };
  std::vector<SoundPrint> prints;
  for (const Witness& witness : witnesses) prints.push_back(sound_print_of(witness.sound, progress));
  join(0.5 / evidence.rate, [&](int a, int b) {
    return prints[a].silent() || prints[b].silent() ? Match()
                                                    : match_sound(prints[a], prints[b], std::array{0.0});
  });
  join(1.5 / evidence.rate,
       [&](int a, int b) { return match_motion(witnesses[a].motion, witnesses[b].motion); });
  return alignment;
}

/// By how much each value exceeds the one before, if that ever reaches `least`.
Signal rises_of(const Signal& levels, float least) {
  Signal rises(levels.size());
  for (std::size_t i = 1; i < levels.size(); ++i) rises[i] = std::max(levels[i] - levels[i - 1], 0.0F);
  return std::ranges::any_of(rises, [&](float rise) { return rise >= least; }) ? rises : Signal();
}

/// How much later than its flashes the show's bangs come, if they clearly go together.
std::optional<double> sound_lag_seconds(const Evidence& evidence, const Witness& witness) {
  const double per_frame = SoundPrint::kRate / evidence.rate;
  Signal loudness(witness.brightness.size());
  for (std::size_t i = 0; i < evidence.programme.size(); ++i) {
    // A flash shows in the nearest frame.
    const auto frame = static_cast<std::size_t>(std::lround(static_cast<double>(i) / per_frame));
    if (frame < loudness.size()) loudness[frame] = std::max(loudness[frame], std::abs(evidence.programme[i]));
  }
  const Signal flashes = rises_of(witness.brightness, 5);
  const Signal bangs = rises_of(loudness, 0.03F);
  if (flashes.empty() || bangs.empty()) return std::nullopt;
  const auto energy = [](const Signal& signal) {
    return std::inner_product(signal.begin(), signal.end(), signal.begin(), 0.0);
  };
  const Signal sums = correlate(flashes, bangs);
  const std::vector<int> peaks = peaks_of(sums, 2, 3, 0.8F);
  constexpr double kLeastLikeness = 0.6;
  if (peaks.size() != 1 || sums[peaks[0]] < kLeastLikeness * std::sqrt(energy(flashes) * energy(bangs)))
    return std::nullopt;
  const double lag = (vertex_at(sums, peaks[0]) + 1 - static_cast<double>(flashes.size())) / evidence.rate;
  constexpr double kMostSeconds = 2;
  return std::abs(lag) < kMostSeconds ? std::optional(lag) : std::nullopt;
}

Rational whole_milliseconds(double seconds) {
  return {std::llround(seconds * 1000), 1000};
}

}  // namespace

FoundDelays find_delays(const LiveRig& rig, const Project& project, double seconds,
                        const Progress& progress) {
  const Evidence evidence = gather(rig, project, seconds, progress);
  const std::vector<Witness>& witnesses = evidence.witnesses;
  const Alignment alignment = align(evidence, progress);
  std::map<int, std::vector<int>> groups;
  for (int i = 0; i < std::ssize(witnesses); ++i) groups[alignment.group_of(i)].push_back(i);
  std::vector<int> placed;
  for (const auto& [group, members] : groups) {
    if (members.size() > std::max<std::size_t>(placed.size(), 1)) placed = members;
  }

  // The camera that is held back least stays as it is, so that the show gains no needless delay.
  const auto before = [&](int i) { return project.sources[witnesses[i].source].offset_seconds.to_double(); };
  double most_before = -HUGE_VAL, most_after = -HUGE_VAL;
  for (const int i : placed) {
    most_before = std::max(most_before, before(i));
    most_after = std::max(most_after, before(i) + alignment.offset_seconds(i));
  }
  FoundDelays found{.offsets_seconds = std::vector<std::optional<Rational>>(project.sources.size())};
  std::vector<double> changes(project.sources.size());
  for (const int i : placed) {
    const int source = witnesses[i].source;
    changes[source] = alignment.offset_seconds(i) + most_before - most_after;
    found.offsets_seconds[source] = whole_milliseconds(before(i) + changes[source]);
  }
  for (const Witness& witness : witnesses) {
    const std::string name =
        fmt::format("input {} ({})", witness.source, name_of_input(project.sources[witness.source]));
    if (const auto offset = found.offsets_seconds[witness.source]) {
      found.notes.push_back(fmt::format("{} is {} by {} ms", name, *offset > 0 ? "advanced" : "delayed",
                                        std::abs((*offset * 1000).round())));
    } else if (witnesses.size() > 1) {
      found.notes.push_back(
          name +
          " had no sound, movement or flash in common with the others; clap or twist the rig, and try again");
    }
  }
  if (witnesses.empty()) found.notes.emplace_back("no camera is live");

  const std::optional<int> heard = rig.sound_source();
  for (const Witness& witness : witnesses) {
    const std::optional<double> lag = sound_lag_seconds(evidence, witness);
    if (!lag || (!placed.empty() && !found.offsets_seconds[witness.source])) continue;
    const double left =
        *lag + changes[witness.source] - (heard && *heard < std::ssize(changes) ? changes[*heard] : 0);
    const double delay =
        project.live.sound_delay_seconds.to_double() - (std::abs(left) * evidence.rate < 1 ? 0 : left);
    found.sound_delay_seconds = whole_milliseconds(std::clamp(delay, -10.0, 10.0));
    found.notes.push_back(
        fmt::format("the sound is delayed by {} ms", (*found.sound_delay_seconds * 1000).round()));
    break;
  }
  return found;
}

void apply_delays(Project& project, const FoundDelays& found) {
  for (std::size_t i = 0; i < std::min(project.sources.size(), found.offsets_seconds.size()); ++i)
    project.sources[i].offset_seconds = found.offsets_seconds[i].value_or(project.sources[i].offset_seconds);
  project.live.sound_delay_seconds = found.sound_delay_seconds.value_or(project.live.sound_delay_seconds);
}

}  // namespace seamline
