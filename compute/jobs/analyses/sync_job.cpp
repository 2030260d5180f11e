#include "compute/jobs/analyses/sync_job.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <map>

#include "compute/analysis/alignment.h"
#include "compute/analysis/parallel.h"
#include "compute/analysis/sound_match.h"
#include "compute/jobs/analyses/sync_clips.h"
#include "compute/jobs/analyses/time_zero.h"

namespace seamline {
namespace {

using namespace analysis;

constexpr double kListenSeconds = 15 * 60;
/// Pictures cost far more than sound, so watching stops as soon as it has an answer.
constexpr std::array kWatchSeconds{15.0, 45.0, 120.0};
/// Clocks drift, and pairs are measured at different moments.
constexpr double kSoundToleranceSeconds = 0.025;
constexpr double kTimecodeConfidence = 0.3;

/// What is known of one clip.
struct Finding {
  std::optional<SyncOutcome> joined_by;
  double confidence = 0;
  bool ambiguous = false;
  bool eventful = false;  ///< Its sound should match that of any other camera that was there.
};

class Synchroniser {
 public:
  Synchroniser(std::vector<SyncClip> clips, const Progress& progress)
      : clips_(std::move(clips)), progress_(progress), alignment_(clips_.size()), findings_(clips_.size()) {
    for (const SyncClip& clip : clips_) {
      given_.push_back(clip.source.offset_seconds.to_double());
      frame_seconds_ = std::max(frame_seconds_, 1 / clip.info.rate.to_double());
    }
    read_timecodes();
  }

  void listen() {
    if (std::ranges::count_if(clips_, [](const SyncClip& clip) { return clip.info.sound.has_value(); }) < 2)
      return;
    for (const std::vector<double>& starts : starts_to_try(60, kListenSeconds)) {
      if (finished()) return;
      std::vector<SoundPrint> prints(clips_.size());
      begin_phase(std::ssize(clips_) * (std::ssize(clips_) + 1) / 2);
      in_parallel(clips_.size(), [&](int i) {
        prints[i] = listen_to(clips_[i], starts[i], kListenSeconds, progress_);
        findings_[i].eventful |= !prints[i].silent() && !prints[i].faint && !prints[i].steady_tone;
        count_step();
      });
      compare_pairs(SyncOutcome::sound, kSoundToleranceSeconds, starts, [&](int a, int b) {
        count_step();
        if (prints[a].silent() || prints[b].silent()) return Match{};
        std::vector<double> hints{given_[b] - given_[a]};
        if (stamped_[a] && stamped_[b]) hints.push_back(*stamped_[b] - *stamped_[a]);
        for (double& hint : hints) hint -= starts[b] - starts[a];
        return match_sound(prints[a], prints[b], hints);
      });
    }
  }

  void watch(const std::shared_ptr<Device>& device) {
    for (std::vector<double>& starts : starts_to_try(5, kWatchSeconds.back())) {
      std::vector<ClipWatcher> watchers;
      for (std::size_t i = 0; i < clips_.size(); ++i)
        starts[i] = watchers.emplace_back(device, clips_[i], starts[i]).start_seconds();
      for (const double seconds : kWatchSeconds) {
        if (finished()) return;
        std::int64_t frames = 0;
        for (const ClipWatcher& watcher : watchers) frames += watcher.frames_until(seconds);
        if (frames == 0) break;
        begin_phase(frames);
        in_parallel(watchers.size(),
                    [&](int i) { watchers[i].watch(seconds, progress_.stop, [&] { count_step(); }); });
        compare_pairs(SyncOutcome::motion, 1.5 * frame_seconds_, starts,
                      [&](int a, int b) { return match_motion(watchers[a].trace(), watchers[b].trace()); });
      }
    }
  }

  /// Unless `asked`, a timecode overrules neither the user's offsets nor sound that speaks against it.
  void trust_timecodes(bool asked) {
    const bool untouched = std::ranges::all_of(given_, [&](double offset) { return offset == given_[0]; });
    if (!asked && !untouched) return;
    compare_pairs(SyncOutcome::timecode, 1.5 * frame_seconds_, std::vector<double>(clips_.size()),
                  [&](int a, int b) {
                    const bool refuted = findings_[a].eventful && findings_[b].eventful &&
                                         !findings_[a].ambiguous && !findings_[b].ambiguous;
                    if (!stamped_[a] || !stamped_[b] || refuted) return Match{};
                    return Match{Verdict::matched, *stamped_[b] - *stamped_[a], kTimecodeConfidence};
                  });
  }

  void conclude(const Project& project, SyncResult& result) const {
    const std::vector<int> placed = largest_group();
    std::vector<double> before, after;
    for (const int i : placed) {
      before.push_back(given_[i]);
      after.push_back(alignment_.offset_seconds(i));
    }
    const double shift = placed.empty() ? 0 : time_zero_shift(project, before, after);
    for (int i = 0; i < std::ssize(clips_); ++i) {
      const bool is_placed = std::ranges::count(placed, i) > 0;
      const SyncOutcome outcome = is_placed ? *findings_[i].joined_by : failure_of(i);
      // A change smaller than the method can measure would only disturb what is in step already.
      const double least = outcome == SyncOutcome::sound    ? 5e-4
                           : outcome == SyncOutcome::motion ? frame_seconds_ / 2
                                                            : 0;
      const double change = is_placed ? alignment_.offset_seconds(i) + shift - given_[i] : 0;
      for (const int source : clips_[i].sources) {
        SourceSync& sync = result.sources[source];
        sync.outcome = outcome;
        sync.confidence = is_placed ? findings_[i].confidence : 0;
        if (std::abs(change) > least)
          sync.offset_seconds = Rational::from_seconds(sync.offset_seconds.to_double() + change);
      }
    }
  }

 private:
  /// The offsets that the timecodes give, if by them the clips were all running at some moment.
  void read_timecodes() {
    constexpr double kDay = 24 * 60 * 60;
    std::optional<double> first, latest;
    for (const SyncClip& clip : clips_) {
      std::optional<double>& start = stamped_.emplace_back(timecode_seconds(clip.info));
      if (!start) continue;
      if (!first) first = start;
      start = std::remainder(*start - *first, kDay);
      latest = std::max(latest.value_or(*start), *start);
    }
    bool overlap = true;
    for (std::size_t i = 0; i < clips_.size(); ++i) {
      if (!stamped_[i]) continue;
      stamped_[i] = *latest - *stamped_[i];
      overlap = overlap && *stamped_[i] < clips_[i].info.duration_seconds.to_double();
    }
    if (!overlap) std::ranges::fill(stamped_, std::nullopt);
  }

  /// Where to start reading each clip: `lead` before the offsets as they are, then before the timecodes' if
  /// those are out of reach, then at the very start if that was.
  [[nodiscard]] std::vector<std::vector<double>> starts_to_try(double lead, double reach) const {
    std::vector<double> stamped;
    for (std::size_t i = 0; i < clips_.size(); ++i) stamped.push_back(stamped_[i].value_or(given_[i]));
    std::vector<std::vector<double>> tries;
    for (std::vector<double> starts : {given_, stamped, std::vector<double>(clips_.size())}) {
      const double earliest = std::min(std::ranges::min(starts), 0.0);
      for (double& start : starts) start = std::max(std::floor(start - earliest - lead), 0.0);
      const auto covers = [&](const std::vector<double>& tried) {
        return std::ranges::equal(tried, starts,
                                  [&](double was, double is) { return was <= is && is < was + reach / 2; });
      };
      if (std::ranges::none_of(tries, covers)) tries.push_back(std::move(starts));
    }
    return tries;
  }

  /// Compares every two clips that are not yet tied together, and ties those that agree. Neighbours in the
  /// list come first, and mostly leave nothing to compare, so that the work does not grow with the square.
  void compare_pairs(SyncOutcome by, double tolerance_seconds, const std::vector<double>& starts,
                     const std::function<Match(int, int)>& compare) {
    constexpr int kNeighbours = 7;
    for (const bool near : {true, false}) {
      std::vector<Link> links;
      for (int b = 1; b < std::ssize(clips_); ++b) {
        for (int a = 0; a < b; ++a) {
          if ((b - a <= kNeighbours) == near && alignment_.group_of(a) != alignment_.group_of(b))
            links.push_back({a, b});
        }
      }
      if (!links.empty()) tie(std::move(links), by, tolerance_seconds, starts, compare);
    }
  }

  void tie(std::vector<Link> links, SyncOutcome by, double tolerance_seconds,
           const std::vector<double>& starts, const std::function<Match(int, int)>& compare) {
    std::vector<Match> matches(links.size());
    in_parallel(links.size(), [&](int i) {
      progress_.check();
      matches[i] = compare(links[i].first, links[i].second);
    });
    for (std::size_t i = 0; i < links.size(); ++i) {
      Link& link = links[i];
      link.lag_seconds = matches[i].lag_seconds + starts[link.second] - starts[link.first];
      link.confidence = matches[i].confidence;
      // A match that the others outvote leaves its clips in doubt too.
      for (Finding* finding : {&findings_[link.first], &findings_[link.second]}) {
        const bool bears = by == SyncOutcome::sound || !finding->eventful;
        if (matches[i].verdict != Verdict::different && bears) finding->ambiguous = true;
      }
    }
    std::erase_if(links, [](const Link& link) { return link.confidence == 0; });
    const std::vector<int> main = largest_group();
    const std::vector<double> confidences = alignment_.join(links, tolerance_seconds);
    for (int i = 0; i < std::ssize(clips_); ++i) {
      // A clip is as sure as its tie to the main group.
      if (confidences[i] > 0 && std::ranges::count(main, i) == 0)
        findings_[i] = {by, confidences[i], false, findings_[i].eventful};
    }
  }

  /// Empty if no two clips are tied together.
  [[nodiscard]] std::vector<int> largest_group() const {
    std::map<int, std::vector<int>> groups;
    for (int i = 0; i < std::ssize(clips_); ++i) groups[alignment_.group_of(i)].push_back(i);
    std::vector<int> largest;
    for (const auto& [group, members] : groups) {
      if (members.size() > std::max<std::size_t>(largest.size(), 1)) largest = members;
    }
    return largest;
  }

  [[nodiscard]] bool finished() const { return largest_group().size() == clips_.size(); }

  [[nodiscard]] SyncOutcome failure_of(int clip) const {
    if (findings_[clip].ambiguous) return SyncOutcome::ambiguous;
    for (int other = 0; other < std::ssize(clips_) && findings_[clip].eventful; ++other) {
      if (findings_[other].eventful && alignment_.group_of(other) != alignment_.group_of(clip))
        return SyncOutcome::unrelated;
    }
    return SyncOutcome::no_signal;
  }

  void begin_phase(std::int64_t steps) {
    done_ = 0;
    total_ = steps;
    progress_.step(0, steps);
  }
  void count_step() { progress_.step(++done_, total_); }

  std::vector<SyncClip> clips_;
  const Progress& progress_;
  Alignment alignment_;
  std::vector<Finding> findings_;
  std::vector<double> given_;                   ///< The project's offsets.
  std::vector<std::optional<double>> stamped_;  ///< The timecodes'.
  double frame_seconds_ = 0;                    ///< The longest.
  std::atomic<std::int64_t> done_ = 0;
  std::int64_t total_ = 0;
};

std::vector<std::string> notes_on(const Project& project, const SyncResult& result, SyncMethod method) {
  const std::array lacking{"no sound, movement, flash or timecode", "no sound", "no movement or flash",
                           "no timecode"};
  const std::pair<SyncOutcome, std::string> texts[] = {
      {SyncOutcome::unrelated,
       "the sound does not match the other clips'; check that all are of one take, or set the offsets by "
       "hand"},
      {SyncOutcome::ambiguous,
       "several offsets fit alike, as with a steady tone or a loop, so none was chosen; set it by hand"},
      {SyncOutcome::no_signal, fmt::format("{} in common to synchronise by, so the timing stays as it was",
                                           lacking.at(static_cast<std::size_t>(method)))},
      {SyncOutcome::timecode,
       "placed by timecode alone, which is right only if the cameras' clocks were locked"}};
  std::vector<std::string> notes;
  for (const auto& [outcome, text] : texts) {
    std::vector<std::string> names;
    for (std::size_t i = 0; i < result.sources.size(); ++i) {
      if (result.sources[i].outcome == outcome) names.push_back(name_of_source(project, static_cast<int>(i)));
    }
    if (!names.empty()) notes.push_back(fmt::format("{}: {}", fmt::join(names, ", "), text));
  }
  return notes;
}

}  // namespace

std::string_view name_of(SyncOutcome outcome) {
  constexpr std::array kOutcomes{"sound",     "motion",    "timecode", "locked",
                                 "no-signal", "ambiguous", "unrelated"};
  return kOutcomes.at(static_cast<std::size_t>(outcome));
}

std::string name_of_source(const Project& project, int source) {
  const std::filesystem::path& file = project.sources.at(source).files.front();
  const bool shared = std::ranges::any_of(project.sources, [&](const Source& other) {
    return other.files.front() != file && other.files.front().filename() == file.filename();
  });
  return (shared ? file.parent_path().filename() / file.filename() : file.filename()).string();
}

bool SyncResult::has_unrelated() const {
  return std::ranges::count(sources, SyncOutcome::unrelated, &SourceSync::outcome) > 0;
}

SyncResult find_sync(const std::shared_ptr<Device>& device, const Project& project,
                     const SyncOptions& options, const Progress& progress) {
  SyncResult result;
  for (const Source& source : project.sources)
    result.sources.push_back({.offset_seconds = source.offset_seconds});
  std::vector<SyncClip> clips = sync_clips_of(project, progress);
  if (clips.size() < 2) return result;

  Synchroniser synchroniser(std::move(clips), progress);
  const auto uses = [&](SyncMethod method) {
    return options.method == method || options.method == SyncMethod::automatic;
  };
  if (uses(SyncMethod::sound)) synchroniser.listen();
  if (uses(SyncMethod::motion)) synchroniser.watch(device);
  if (uses(SyncMethod::timecode)) synchroniser.trust_timecodes(options.method == SyncMethod::timecode);
  synchroniser.conclude(project, result);
  result.notes = notes_on(project, result, options.method);
  return result;
}

void apply_sync(Project& project, const SyncResult& result) {
  for (std::size_t i = 0; i < result.sources.size(); ++i) {
    if (result.sources[i].placed()) project.sources.at(i).offset_seconds = result.sources[i].offset_seconds;
  }
}

}  // namespace seamline
