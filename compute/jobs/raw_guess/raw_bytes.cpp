#include "compute/jobs/raw_guess/raw_bytes.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <fstream>
#include <random>

#include "compute/media/read/source_info.h"

namespace seamline {
namespace {

constexpr std::int64_t kMostBytes = 64 << 20;
constexpr int kPlaces = 6000;
constexpr int kShortestStride = 32;
constexpr int kLongestStride = 49152;

/// The length of the shortest code for some differences, given how many there are of each order of size.
class Code {
 public:
  void add(int difference) { ++counts_.at(std::bit_width(static_cast<unsigned>(std::abs(difference)))); }

  [[nodiscard]] double bits() const {
    double total = 0;
    double sum = 0;
    for (int order = 0; order < std::ssize(counts_); ++order) {
      const double count = counts_.at(order);
      total += count;
      if (count > 0) sum += count * (order - std::log2(count));
    }
    return total > 0 ? sum + total * std::log2(total) : 0;
  }

 private:
  std::array<int, 19> counts_{};
};

/// JPEG-LS's prediction from the neighbours to the left, above, and above to the left.
int predicted(int left, int above, int corner) {
  return std::clamp(left + above - corner, std::min(left, above), std::max(left, above));
}

/// The component that has a sample at a byte of a plane's row; the number of components if none has.
int component_at(const PixelFormatInfo& info, int plane, int column) {
  for (int i = 0; i < info.component_count; ++i) {
    const Component& component = info.components.at(i);
    if (component.plane == plane && column % component.step == component.offset) return i;
  }
  return info.component_count;
}

/// What smoothness leaves open: chroma stays near neutral, and alpha is opaque.
double oddness(const PixelFormatInfo& info, int component, int value) {
  const double level = static_cast<double>(value) / info.full_scale();
  if (info.model == ColourModel::yuv && component > 0) return std::min(5 * std::abs(level - 0.5) - 0.5, 1.5);
  return component == 3 && info.has_alpha() && level < 1 ? 0.2 : 0;
}

std::int64_t stride_of(const FormatOverride& layout, int plane) {
  return std::max(ImageFormat{layout.size.value(), layout.pixels.value()}.row_bytes(plane),
                  layout.stride_bytes);
}

}  // namespace

RawBytes::RawBytes(const std::filesystem::path& file) {
  std::error_code error;
  length_ = static_cast<std::int64_t>(file_size(file, error));
  if (error) throw Error("cannot read {}: {}", file.string(), error.message());
  bytes_.resize(std::min(length_, kMostBytes));
  if (!std::ifstream(file, std::ios::binary)
           .read(reinterpret_cast<char*>(bytes_.data()), std::ssize(bytes_))) {
    throw Error("cannot read {}: it is unreadable, or has become shorter", file.string());
  }
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same file gets the same guesses
  for (int i = 0; i < kPlaces && bytes_.size() > 1; ++i) {
    places_.push_back(static_cast<std::int64_t>(random() % (bytes_.size() - 1)));
  }
  std::ranges::sort(places_);
}

std::vector<int> RawBytes::likely_strides(const Progress& progress) const {
  constexpr int kRun = 32;
  constexpr int kRuns = 400;
  const int longest = static_cast<int>(std::min<std::size_t>(kLongestStride, bytes_.size() / 4));
  if (longest <= kShortestStride) return {};
  std::vector<std::int64_t> unlikeness(longest + 1);
  for (std::size_t run = 0; run < kRuns; ++run) {
    progress.check();
    const std::uint8_t* here =
        &bytes_[places_[run * kPlaces / kRuns] % (std::ssize(bytes_) - longest - kRun)];
    for (int stride = 1; stride <= longest; ++stride) {
      int sum = 0;
      for (int i = 0; i < kRun; ++i) sum += std::abs(here[i] - here[stride + i]);
      unlikeness[stride] += sum;
    }
  }
  // The deepest dips that are the lowest for some way around. Those next to 0 are neighbours in a row.
  std::vector<int> dips;
  for (int stride = kShortestStride; stride <= longest; ++stride) {
    const auto around = unlikeness.begin() + stride;
    const int reach = std::min(stride / 4, 200);
    if (std::min_element(around - reach, around + std::min(reach, longest - stride) + 1) == around) {
      dips.push_back(stride);
    }
  }
  std::ranges::sort(dips, {}, [&](int stride) { return std::pair(unlikeness[stride], stride); });
  dips.resize(std::min<std::size_t>(dips.size(), 4));
  // A mosaic repeats every other row, and slanting detail moves a dip by a pixel or so.
  std::vector<int> strides;
  for (const int dip : dips) {
    strides.insert(strides.end(), {dip, dip / 2});
    for (int near = dip - 6; near <= dip + 6; ++near) {
      if (length_ % near == 0) strides.push_back(near);
      if (length_ % (near / 2) == 0) strides.push_back(near / 2);
    }
  }
  return strides;
}

std::optional<double> RawBytes::cost(const FormatOverride& layout, int thinning) const {
  const PixelFormatInfo& info = describe(layout.pixels.value());
  const ImageFormat format{layout.size.value(), info.format};
  const std::int64_t frame_bytes = raw_frame_bytes(layout);
  std::array<std::int64_t, 4> strides{};
  std::array<std::int64_t, 4> lengths{};
  for (int plane = 0; plane < info.plane_count(); ++plane) {
    strides.at(plane) = stride_of(layout, plane);
    lengths.at(plane) = strides.at(plane) * format.rows(plane);
  }
  const bool mosaic = info.model == ColourModel::bayer;
  std::array<Code, 5> codes;
  std::array<Code, 2> diagonals;  // Between a mosaic's greens, and between its red and blue.
  double odd_bits = 0;
  int count = 0;
  int used_bits = 0;
  for (std::size_t i = 0; i < places_.size(); i += thinning) {
    const std::int64_t place = places_[i];
    if (place < layout.header_bytes) continue;
    const std::int64_t start = place - (place - layout.header_bytes) % info.bytes;
    std::int64_t offset = (start - layout.header_bytes) % frame_bytes;
    int plane = 0;
    while (offset >= lengths.at(plane)) offset -= lengths.at(plane++);
    const auto row = static_cast<int>(offset / strides.at(plane));
    const auto column = static_cast<int>(offset % strides.at(plane));
    const int component = component_at(info, plane, column);
    const std::int64_t across = (mosaic ? 2 : 1) * info.components.at(component % info.component_count).step;
    const std::int64_t down = (mosaic ? 2 : 1) * strides.at(plane);
    if (offset < down || column < across) continue;

    const auto back = [&](std::int64_t bytes) {
      return sample_at(&bytes_[start - bytes], info.bytes) >> info.shift;
    };
    used_bits |= sample_at(&bytes_[start], info.bytes);
    const auto surprise = [&](std::int64_t at) {
      return back(at) - predicted(back(at + across), back(at + down), back(at + down + across));
    };
    // Red, green and blue rise and fall together.
    const bool follows = info.model == ColourModel::rgb && component < 3 && column % across > 0;
    codes.at(component).add(surprise(0) - (follows ? surprise(info.bytes) : 0));
    odd_bits += oddness(info, component, back(0));
    if (mosaic) {
      const bool green = ((column / info.bytes ^ info.red_x ^ row ^ info.red_y) & 1) != 0;
      diagonals.at(green ? 0 : 1).add(back(0) - back((down + across) / 2));
    }
    ++count;
  }
  const int spare_bits = info.bits + info.shift - std::bit_width(static_cast<unsigned>(used_bits));
  if (count == 0 || spare_bits < 0 || used_bits % (1 << info.shift) != 0) return std::nullopt;
  // A shallower format would hold the samples. Only mosaics have one of fourteen bits.
  if (thinning == 1 && info.bits > 10 && spare_bits >= (mosaic || info.bits == 12 ? 2 : 4))
    return std::nullopt;

  double bits = 0;
  for (const Code& code : codes) bits += code.bits();
  if (bits < 0.5) return 0;  // A blank picture is as good in any format.
  return (bits + odd_bits + 0.5 * (diagonals[0].bits() - diagonals[1].bits())) / count / info.bytes;
}

std::optional<double> RawBytes::likeness(std::int64_t distance, int sample_bytes) const {
  double apart = 0;
  double unrelated = 0;
  for (std::size_t i = 0; i < places_.size() && places_[i] + distance + 1 < std::ssize(bytes_); ++i) {
    // The other place has the same part in a pixel of any packed format.
    const std::int64_t place = places_[i] - places_[i] % sample_bytes;
    const std::int64_t other = places_[i * 2477 % places_.size()] / 24 * 24 + place % 24;
    if (other + 1 >= std::ssize(bytes_)) continue;
    const int value = sample_at(&bytes_[place], sample_bytes);
    apart += std::abs(value - sample_at(&bytes_[place + distance], sample_bytes));
    unrelated += std::abs(value - sample_at(&bytes_[other], sample_bytes));
  }
  if (unrelated == 0) return std::nullopt;
  return std::max(1 - apart / unrelated, 0.0);
}

int RawBytes::padding(const FormatOverride& layout) const {
  const ImageView view = first_plane(layout);
  const auto constant = [&](int column) {
    for (int y = 1; y < view.format.size.height; ++y) {
      if (view.row(0, y)[column] != view.row(0, 0)[column]) return false;
    }
    return true;
  };
  // A fisheye's black border lies on both sides.
  const auto stride = static_cast<int>(view.planes[0].stride);
  int left = 0;
  int right = 0;
  while (left < stride / 2 && constant(left)) ++left;
  while (right < stride / 2 && constant(stride - 1 - right)) ++right;
  return std::max(right - left, 0);
}

ImageView RawBytes::first_plane(const FormatOverride& layout) const {
  const std::int64_t stride = stride_of(layout, 0);
  ImageView view{{layout.size.value(), layout.pixels.value()}};
  int& rows = view.format.size.height;
  rows = static_cast<int>(std::min<std::int64_t>(rows, (std::ssize(bytes_) - layout.header_bytes) / stride));
  // A view cannot say that it is read-only.
  view.planes[0] = {const_cast<std::uint8_t*>(&bytes_[layout.header_bytes]), stride};
  return view;
}

}  // namespace seamline
