#include "compute/stereo/scout.h"

#include <numeric>

#include "kernels/depth/prepare.h"

namespace seamline {
namespace {

/// From minus a half to three quarters of this is 256 disparities.
constexpr int kQuickWidth = 204;
constexpr int kBinsPerCell = 8;
constexpr double kLeastAgreement = 0.04;
constexpr int kProbes = 500;

/// Whether the matches from `low` to `high` are real. A small group that stands apart is often repeating
/// detail, or the rim of one picture against that of the other. It is believed only if it is near, and
/// clearly alike.
bool is_proven(const Probes& probes, double low, double high, bool small) {
  constexpr float kClearlyAlike = 0.87F;
  constexpr int kEnough = 3;
  if (small && high < -2) return false;
  int votes = 0;
  for (const kernels::Probe& probe : probes.all) {
    if (!Probes::is_alike(probe) || probe.disparity < low || probe.disparity > high) continue;
    votes += !small ? kEnough : probe.at_rim ? 0 : probe.likeness > kClearlyAlike ? kEnough : 1;
  }
  return votes >= kEnough;
}

/// Empties each run of bins that is likely to be false matches.
void drop_unproven(Glance& glance, const Probes& probes) {
  constexpr double kSmallShare = 0.05;
  std::vector<int>& counts = glance.counts;
  const int all = std::accumulate(counts.begin(), counts.end(), 0);
  const int bins = static_cast<int>(counts.size());
  for (int start = 0, end = 0; start < bins; start = end) {
    int last = start;
    int cells = 0;
    for (end = start; end < bins && (end == start || (cells > 0 && end - last <= 2 * kBinsPerCell)); ++end) {
      cells += counts[end];
      if (counts[end] > 0) last = end;
    }
    if (cells == 0) continue;
    const auto disparity_of = [&](int bin) { return (glance.first + bin * glance.step) / glance.map.across; };
    if (is_proven(probes, disparity_of(start), disparity_of(last + 1), cells < kSmallShare * all)) {
      glance.total += cells;
    } else {
      std::fill(counts.begin() + start, counts.begin() + end, 0);
    }
  }
}

}  // namespace

bool Glance::is_trusted() const {
  return total > 0 && agreement >= kLeastAgreement;
}

double Glance::quantile(double share) const {
  int below = 0;
  std::size_t bin = 0;
  while (bin + 1 < counts.size() && (below += counts[bin]) <= share * total) ++bin;
  return first + (static_cast<double>(bin) + 0.5) * step;
}

double Glance::share_outside(DisparityRange range) const {
  const double doubt = 0.5 + 0.5 * map.across;
  int outside = 0;
  for (int bin = 0; bin < std::ssize(counts); ++bin) {
    const double disparity = first + (bin + 0.5) * step;
    outside += disparity < range.min - doubt || disparity > range.max + doubt ? counts[bin] : 0;
  }
  return static_cast<double>(outside) / std::max(total, 1);
}

Scout::Scout(const std::shared_ptr<Device>& device)
    : device_(device), smalls_(device), prober_(device), finisher_(device), matcher_(device) {}

Image Scout::shrunk(const Image& grey, int across, int down) {
  using kernels::ShrinkDown;
  const Size size{grey.size().width / across, grey.size().height / down};
  const int runs = pieces_in(grey.size().width, ShrinkDown::kRun);
  const int stride = runs * ShrinkDown::kRun;
  rows_.reserve(*device_, std::size_t{1} * stride * size.height);
  Image small = smalls_.acquire({size, PixelFormat::gray16, {.range = ColourRange::full}});
  launch(matcher_.queue(), ShrinkDown{.from = any_grey(grey), .down = down, .to = {rows_.data(), stride}},
         {runs, size.height});
  launch(matcher_.queue(),
         kernels::ShrinkAcross{.from = {rows_.data(), stride},
                               .width = grey.size().width,
                               .across = across,
                               .to = grid_over<std::uint16_t>(small)},
         extent_of(size));
  return small;
}

Glance Scout::look(const std::array<Image, 2>& greys, const RowError& row_error, DisparityRange range,
                   Care care) {
  const Size full = greys[0].size();
  int across = pieces_in(full.width, kQuickWidth);
  if (care == Care::thorough) across = std::max(pieces_in(across, 2), std::min(across, 4));
  // A strip keeps enough rows to match, and a tall ring no more than it needs.
  const int down = std::max(std::min(across, full.height / 48), pieces_in(full.height, 3 * kQuickWidth));
  const std::array smalls{shrunk(greys[0], across, down), shrunk(greys[1], across, down)};
  const Size size = smalls[0].size();

  const DisparityRange search{std::clamp(range.min / across - 1, -size.width, -size.width / 2),
                              std::clamp(range.max / across + 1, size.width * 3 / 4, size.width)};
  const RowError lift{row_error.constant / down, row_error.per_x * across / down, row_error.per_y};
  const DepthSettings settings{.confidence = 0.1, .speckle_pixels = 40, .median = false};
  Queue& queue = matcher_.queue();
  const Disparities found = matcher_.match(smalls[0], smalls[1], search, settings, lift);
  finisher_.clear_borders(queue, smalls, settings, found.pixels);
  cells_.resize(std::size_t{1} * size.width * size.height);
  queue.copy(found.pixels.view(),
             ImageView::packed(found.pixels.format(), reinterpret_cast<std::uint8_t*>(cells_.data())));

  const kernels::ShrunkMap own{grid_over<const float>(found.pixels), size.width, size.height};
  const int spacing = Prober::spacing_for(size, care == Care::quick ? kProbes : 3 * kProbes);
  const Probes probes = prober_.run(queue, {.seeds = own}, smalls, lift, spacing);

  Glance glance{.image = found.pixels,
                .map = {own.disparities, size.width, size.height, across, down},
                .agreement = probes.agreement(),
                .blank = {probes.is_blank(0), probes.is_blank(1)},
                .counts = std::vector<int>(std::size_t{kBinsPerCell} * (search.max - search.min + 4)),
                .first = (search.min - 2.0) * across,
                .step = static_cast<double>(across) / kBinsPerCell};
  for (const float cell : cells_) {
    if (cell < kernels::kNoDisparity)
      ++glance.counts.at(static_cast<int>((cell - static_cast<float>(search.min - 2)) * kBinsPerCell));
  }
  drop_unproven(glance, probes);
  return glance;
}

}  // namespace seamline
