#include "compute/stereo/finisher.h"

#include <bit>
#include <numeric>

#include "kernels/depth/prepare.h"
#include "kernels/stereo/tidy.h"

namespace seamline {

void Finisher::amplify(Queue& queue, const std::array<Image, 2>& greys) {
  if (greys[0].format().pixels != PixelFormat::gray16) return;
  using kernels::FindBits;
  const Size size = greys[0].size();
  bits_.reserve(*device_, 1);
  queue.zero(bits_.data(), sizeof(unsigned));
  for (const Image& grey : greys) {
    launch(queue, FindBits{.grey = grid_over<const std::uint16_t>(grey), .bits = bits_.data()},
           {pieces_in(size.width, FindBits::kStep), pieces_in(size.height, FindBits::kStep)});
  }
  unsigned bits = 0;
  queue.copy(bits_.data(), &bits, sizeof bits);
  queue.wait();
  const int shift = std::min(std::countl_zero(static_cast<std::uint16_t>(bits)), 8);
  if (shift < 2) return;
  for (const Image& grey : greys)
    launch(queue, kernels::Amplify{.grey = grid_over<std::uint16_t>(grey), .shift = shift}, extent_of(size));
  queue.wait();
}

void Finisher::clear_borders(Queue& queue, const std::array<Image, 2>& greys, const DepthSettings& settings,
                             const Image& disparities, Borders borders) {
  const Size size = disparities.size();
  spans_.reserve(*device_, std::size_t{2} * size.height + size.width);
  kernels::Span* const left = spans_.data();
  kernels::Span* const right = left + size.height + size.width;
  const bool filmed = borders == Borders::filmed;
  kernels::FindBorders find{.grey = any_grey(greys[0]),
                            .margin = (settings.method == StereoMethod::census ? 7 : 3) + (filmed ? 3 : 0),
                            .ringing = filmed ? 16 : 0,
                            .spans = left};
  launch(queue, find, {size.height + size.width, 1});
  find.grey = any_grey(greys[1]);
  find.spans = right;
  launch(queue, find, {size.height, 1});

  const auto own = grid_over<float>(disparities);
  kernels::ClearBorders clear{
      .left_rows = left, .left_columns = left + size.height, .right_rows = right, .from = own, .to = own};
  if (settings.fill) {
    // Filling looks one pixel past each end of a row.
    const int stride = size.width + 2;
    holed_.reserve(*device_, std::size_t{1} * stride * size.height);
    clear.to = {holed_.data() + 1, stride};
    for (const int x : {-1, size.width})
      launch(queue, kernels::Invalidate{.to = {clear.to.data + x, stride}}, {1, size.height});
    launch(queue, clear, extent_of(size));
    launch(queue, kernels::FillHoles{.width = size.width, .from = clear.to, .to = own}, extent_of(size));
    clear.to = own;
    clear.either = false;
  }
  launch(queue, clear, extent_of(size));
}

double Finisher::valid_fraction(Queue& queue, const Image& values) {
  const Size size = values.size();
  std::vector<int> counts(size.height);
  const std::size_t bytes = counts.size() * sizeof(int);
  counts_.reserve(*device_, counts.size());
  queue.zero(counts_.data(), bytes);
  launch(
      queue,
      kernels::CountValid{.values = grid_over<float>(values), .width = size.width, .counts = counts_.data()},
      {pieces_in(size.width, kernels::CountValid::kRun), size.height});
  queue.copy(counts_.data(), counts.data(), bytes);
  queue.wait();
  return std::accumulate(counts.begin(), counts.end(), 0.0) / size.width / size.height;
}

}  // namespace seamline
