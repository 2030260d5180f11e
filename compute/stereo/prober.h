#pragma once

#include <algorithm>
#include <vector>

#include "compute/device/buffer.h"
#include "compute/device/launch.h"
#include "compute/stereo/grids.h"
#include "compute/stereo/matcher.h"

namespace seamline {

/// The probes of one picture, on the host.
struct Probes {
  kernels::ProbeGrid grid;  ///< The same on the device, until the prober's next run.
  std::vector<kernels::Probe> all;

  /// In codes of eight bits. A patch with less is flat, but for rounding.
  static constexpr float kLeastDetail = 0.35F;
  /// Unrelated patches are seldom as alike.
  static constexpr float kAlike = 0.75F;

  /// Of the probes that have detail, the share whose patches are alike.
  [[nodiscard]] double agreement() const {
    const auto detailed =
        std::ranges::count_if(all, [](const auto& probe) { return probe.detail[0] > kLeastDetail; });
    const auto alike = std::ranges::count_if(all, [](const auto& probe) { return is_alike(probe); });
    return static_cast<double>(alike) / static_cast<double>(std::max<std::ptrdiff_t>(detailed, 1));
  }
  [[nodiscard]] bool is_blank(int side) const {
    return std::ranges::none_of(all, [&](const auto& probe) { return probe.detail[side] > kLeastDetail; });
  }
  static bool is_alike(const kernels::Probe& probe) {
    return probe.likeness > kAlike && probe.detail[0] > kLeastDetail;
  }
};

/// Runs kernels::ProbeMatches on a device.
class Prober {
 public:
  explicit Prober(std::shared_ptr<Device> device) : device_(std::move(device)) {}

  /// `kernel` has its seeds and its search. It waits for the queue.
  [[nodiscard]] Probes run(Queue& queue, kernels::ProbeMatches kernel, const std::array<Image, 2>& greys,
                           const RowError& row_error, int spacing) {
    const Size size = greys[0].size();
    Probes probes{{nullptr, std::max(1, size.width / spacing), std::max(1, size.height / spacing), spacing}};
    probes.all.resize(std::size_t{1} * probes.grid.columns * probes.grid.rows);
    memory_.reserve(*device_, probes.all.size());
    probes.grid.probes = memory_.data();
    kernel.grid = probes.grid;
    for (int side = 0; side < 2; ++side) kernel.greys[side] = any_grey(greys.at(side));
    kernel.lift = static_cast<float>(row_error.constant);
    kernel.lift_per_x = static_cast<float>(row_error.per_x);
    kernel.lift_per_y = static_cast<float>(row_error.per_y);
    launch(queue, kernel, {probes.grid.columns, probes.grid.rows});
    queue.copy(memory_.data(), probes.all.data(), probes.all.size() * sizeof(kernels::Probe));
    queue.wait();
    return probes;
  }

  /// That gives about this many probes, or as many as fit.
  [[nodiscard]] static int spacing_for(Size size, int count) {
    const auto even = static_cast<int>(std::sqrt(static_cast<double>(size.width) * size.height / count));
    return std::max(6, std::min({even, size.width, size.height}));
  }

 private:
  std::shared_ptr<Device> device_;
  Buffer<kernels::Probe> memory_;
};

}  // namespace seamline
