#include "compute/jobs/takes/shoot.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "compute/jobs/analyses/sync_clips.h"
#include "compute/jobs/takes/cards.h"
#include "compute/jobs/takes/grouping.h"
#include "compute/media/read/find_sources.h"
#include "compute/media/tags/recording_time.h"

namespace seamline {
namespace {

namespace fs = std::filesystem;

/// Adds the files that it covers to `seen`.
Recording read_recording(const fs::path& file, std::set<fs::path>& seen) {
  const std::vector<FoundSource> sources = find_sources(std::array{file}).sources;
  for (const FoundSource& found : sources) seen.insert(found.source.files.begin(), found.source.files.end());
  const Source& source = sources.front().source;
  const SourceInfo info = probe(source);
  const std::optional<double> made = recording_time(source.files.front());
  return {source.files.front(), info.duration_seconds.to_double(), made ? made : timecode_seconds(info),
          sources.front().layout != LensLayout::unknown};
}

/// A camera numbers its files in order, even when its clock is reset. Names that people gave have no order.
void put_in_order(Reel& reel) {
  const bool numbered = std::ranges::all_of(
      reel, [&](const Recording& each) { return shape_of(each.file) == shape_of(reel.front().file); });
  if (!numbered &&
      std::ranges::all_of(reel, [](const Recording& each) { return each.clock_seconds.has_value(); }))
    std::ranges::stable_sort(reel, {}, &Recording::clock_seconds);
}

std::vector<Reel> read_reels(std::vector<Bin>& bins, std::vector<std::string>& notes,
                             const Progress& progress) {
  std::int64_t total = 0;
  std::int64_t done = 0;
  for (const Bin& bin : bins) total += std::ssize(bin.files);
  std::set<fs::path> seen;
  std::vector<Reel> reels;
  std::vector<Bin> readable;
  for (Bin& bin : bins) {
    Reel reel;
    for (const fs::path& file : bin.files) {
      progress.step(done++, total);
      try {
        if (!seen.contains(file)) reel.push_back(read_recording(file, seen));
      } catch (const Error& error) {
        notes.push_back(fmt::format("left out: {}", error.what()));
      }
    }
    if (reel.empty()) continue;
    reels.push_back(std::move(reel));
    readable.push_back(std::move(bin));
  }
  bins = std::move(readable);
  return reels;
}

/// Whether each bin holds the cameras of one take, and not the takes of one camera.
bool bins_are_takes(std::span<const Bin> bins, std::span<const Reel> reels) {
  const bool spheres = std::ranges::any_of(
      reels, [](const Reel& reel) { return std::ranges::all_of(reel, &Recording::whole_sphere); });
  if (spheres || std::ranges::any_of(bins, &Bin::is_card)) return false;
  if (reels.size() == 1) return true;
  if (std::ranges::any_of(reels, [](const Reel& reel) { return reel.size() < 2; })) return false;
  double within = 0, across = 0;
  int pairs = 0, overlaps = 0;
  for (std::size_t bin = 0; bin < reels.size(); ++bin) {
    const Reel& reel = reels[bin];
    const Reel& next = reels[(bin + 1) % reels.size()];
    for (std::size_t i = 0; i < std::min(reel.size(), next.size()); ++i, ++pairs) {
      const Recording& own = reel[i];
      const Recording& neighbour = reel[(i + 1) % reel.size()];
      within += likeness_of_lengths(own.seconds, neighbour.seconds);
      across += likeness_of_lengths(own.seconds, next[i].seconds);
      // One camera cannot make two recordings at once.
      if (own.clock_seconds && neighbour.clock_seconds &&
          std::abs(*own.clock_seconds - *neighbour.clock_seconds) <
              std::min(own.seconds, neighbour.seconds) / 2)
        ++overlaps;
    }
  }
  constexpr double kClearLead = 0.1;
  if (std::abs(within - across) > kClearLead * pairs) return within > across;
  return 2 * overlaps > pairs || shape_of(bins.front().name).starts_with("take");
}

/// A file's camera is known by its name if the takes use the same names, and otherwise by its place.
void take_each_bin(Shoot& shoot, std::span<const Reel> reels) {
  const Reel& fullest = *std::ranges::max_element(reels, {}, &Reel::size);
  const auto name_of = [](const Recording& recording) { return recording.file.stem().string(); };
  for (const Recording& recording : fullest) shoot.cameras.push_back(name_of(recording));
  for (const Reel& reel : reels) {
    const auto place_of = [&](const Recording& recording) {
      return std::ranges::find(shoot.cameras, name_of(recording)) - shoot.cameras.begin();
    };
    const bool named = reel.size() < fullest.size() && std::ranges::all_of(reel, [&](const Recording& each) {
                         return place_of(each) < std::ssize(fullest);
                       });
    RigTake& take = shoot.takes.emplace_back();
    take.recordings.resize(fullest.size());
    for (int i = 0; i < std::ssize(reel); ++i) take.recordings[named ? place_of(reel[i]) : i] = reel[i];
  }
}

void note_clocks(Shoot& shoot, std::span<const std::optional<double>> clocks_ahead_seconds) {
  std::optional<std::size_t> first;
  for (std::size_t camera = 0; camera < shoot.cameras.size(); ++camera) {
    if (!clocks_ahead_seconds[camera]) continue;
    if (!first) first = camera;
    const double ahead = clocks_ahead_seconds[camera].value_or(0) - clocks_ahead_seconds[*first].value_or(0);
    const auto minutes = std::llround(std::abs(ahead) / 60);
    if (minutes < 2) continue;
    constexpr int kDay = 24 * 60;
    shoot.notes.push_back(
        fmt::format("the clock of {} is {} {} that of {}, which is allowed for", shoot.cameras[camera],
                    minutes < 2 * kDay ? fmt::format("{} h {:02} min", minutes / 60, minutes % 60)
                                       : fmt::format("{} days", minutes / kDay),
                    ahead > 0 ? "ahead of" : "behind", shoot.cameras[*first]));
  }
}

}  // namespace

bool RigTake::complete() const {
  return files().size() == recordings.size();
}

std::vector<fs::path> RigTake::files() const {
  std::vector<fs::path> files;
  for (const auto& recording : recordings) {
    if (recording) files.push_back(recording->file);
  }
  return files;
}

double RigTake::seconds() const {
  double shortest = INFINITY;
  for (const auto& recording : recordings) {
    if (recording) shortest = std::min(shortest, recording->seconds);
  }
  return shortest;
}

std::string RigTake::recorded() const {
  for (const auto& recording : recordings) {
    if (!recording || !recording->clock_seconds) continue;
    const auto seconds = static_cast<std::time_t>(*recording->clock_seconds);
    const std::string text = fmt::format("{:%F %T}", fmt::gmtime(seconds));
    return seconds < std::time_t{24} * 60 * 60 ? text.substr(text.find(' ') + 1)
                                               : text;  // A timecode has no date.
  }
  return {};
}

std::string Shoot::absent_from(const RigTake& take) const {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    if (!take.recordings.at(i)) names.push_back(cameras[i]);
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

Shoot find_takes(std::span<const fs::path> folders, const Progress& progress) {
  Shoot shoot;
  std::vector<Bin> bins = list_cards(folders, shoot.notes, progress);
  std::vector<Reel> reels = read_reels(bins, shoot.notes, progress);
  if (reels.empty()) return shoot;
  if (bins_are_takes(bins, reels)) {
    take_each_bin(shoot, reels);
  } else {
    std::ranges::for_each(reels, put_in_order);
    // 360° cameras are whole rigs, so their recordings are never grouped.
    if (std::ranges::all_of(
            reels, [](const Reel& reel) { return std::ranges::all_of(reel, &Recording::whole_sphere); })) {
      for (std::size_t i = 1; i < reels.size(); ++i)
        reels[0].insert(reels[0].end(), reels[i].begin(), reels[i].end());
      reels.resize(1);
    }
    for (std::size_t i = 0; i < reels.size(); ++i) shoot.cameras.push_back(bins[i].name);
    Grouping grouping = group_takes(reels, progress);
    shoot.takes = std::move(grouping.takes);
    note_clocks(shoot, grouping.clocks_ahead_seconds);
  }
  const std::size_t digits = std::max<std::size_t>(2, std::to_string(shoot.takes.size()).size());
  for (std::size_t i = 0; i < shoot.takes.size(); ++i)
    shoot.takes[i].name = fmt::format("take-{:0{}}", i + 1, digits);
  return shoot;
}

}  // namespace seamline
