// Conversions of 4K pictures. The CPU's peer is libswscale on as many threads. A GPU's is a copy that reads
// and writes as many bytes.
#include <fmt/core.h>
#include <tbb/info.h>

#include <algorithm>
#include <cmath>

#include "compute/device/convert.h"
#include "tests/bench/bench.h"
#include "tests/device/exact_conversion.h"
#include "tests/device/swscale.h"

namespace seamline::bench {
namespace {

using enum PixelFormat;
using test::name_of;

constexpr Size kSize{3840, 2160};
/// One of each family. Every pair of them is timed.
constexpr PixelFormat kFormats[] = {gray8,   rgb24,   rgba, bgra, rgb48,     uyvy422,
                                    yuv422p, yuv420p, nv12, p010, yuv422p10, yuv444p};
/// Turns are taken among this much memory, so that no cache holds the next frame.
constexpr std::size_t kTurnBytes = 160 << 20;

ImageFormat format_of(PixelFormat pixels) {
  return {kSize,
          pixels,
          {.range = describe(pixels).model == ColourModel::grey ? ColourRange::full : ColourRange::limited}};
}

/// A band of noise, repeated downwards.
Image noise(const ImageFormat& format) {
  const Image band = test::noise({{format.size.width, 46}, format.pixels}, 1);
  Image picture = Image::allocate(Device::open(DeviceChoice::cpu), format);
  for (int plane = 0; plane < describe(format.pixels).plane_count(); ++plane) {
    for (int y = 0; y < format.rows(plane); ++y) {
      std::copy_n(band.view().row(plane, y % band.format().rows(plane)), format.row_bytes(plane),
                  picture.view().row(plane, y));
    }
  }
  return picture;
}

/// Copies of a picture on the device, and conversions of them.
class Trial {
 public:
  Trial(std::shared_ptr<Device> device, Image picture)
      : device_(std::move(device)), queue_(device_->make_queue()), picture_(std::move(picture)) {}

  /// Returns a first result, in the host's memory.
  Image prepare(const ImageFormat& to) {
    bytes_ = picture_.format().packed_bytes() + to.packed_bytes();
    targets_.clear();
    while (targets_.size() * bytes_ < kTurnBytes) targets_.push_back(Image::allocate(device_, to));
    while (sources_.size() < targets_.size()) {
      queue_->copy(picture_.view(),
                   sources_.emplace_back(Image::allocate(device_, picture_.format())).view());
    }
    for (std::size_t i = 0; i < targets_.size(); ++i) convert(*queue_, sources_[i], targets_[i]);
    queue_->wait();
    return to_host(device_, targets_[0]);
  }

  double own_ms() {
    return frame_ms([&](std::size_t i) { convert(*queue_, sources_[i], targets_[i]); });
  }

  double peer_ms() {
    if (device_->is_cuda()) {
      const auto memory = device_->allocate(bytes_ * targets_.size(), Memory::device);
      queue_->copy(sources_[0].view(), ImageView::packed(picture_.format(), memory.get()));
      const std::size_t half = bytes_ / 2 / 512 * 512;
      return frame_ms([&](std::size_t i) {
        queue_->copy(memory.get() + 2 * i * half, memory.get() + (2 * i + 1) * half, half);
      });
    }
    const auto peer = test::swscale(picture_.format(), targets_[0].format(), test::SwscaleMode::standard,
                                    tbb::info::default_concurrency());
    return frame_ms([&](std::size_t i) { peer(sources_[i].view(), targets_[i].view()); });
  }

 private:
  double frame_ms(const std::function<void(std::size_t)>& work) {
    // On a GPU, waiting for each frame would take as long as converting it.
    const int batch = device_->is_cuda() ? 10 : 1;
    return median_ms(device_->is_cuda() ? 30 : 7,
                     [&](int run) {
                       for (int i = 0; i < batch; ++i) work((run * batch + i) % targets_.size());
                       queue_->wait();
                     }) /
           batch;
  }

  std::shared_ptr<Device> device_;
  std::unique_ptr<Queue> queue_;
  Image picture_;
  std::vector<Image> sources_, targets_;
  std::size_t bytes_ = 0;
};

/// Looks at a few thousand places all over the picture.
void check(const std::string& name, const Image& got, const test::Codes& expected, double tolerance) {
  for (int component = 0; component < describe(got.format().pixels).component_count; ++component) {
    const Size size = got.format().component_size(component);
    for (int y = 0; y < size.height; ++y) {
      const int x = y * 997 % size.width;
      require(std::abs(test::code_at(got, component, x, y) - expected(component, x, y)) <= tolerance, name);
    }
  }
}

void time_pairs(const std::shared_ptr<Device>& device) {
  const char* unit = "times";
  const Goal floor = at_least(device->is_cuda() ? 0.7 : 0.909);
  std::vector<Figure> figures;
  for (const PixelFormat from : kFormats) {
    const auto name = [&](PixelFormat to) { return name_of(from) + " to " + name_of(to); };
    const auto chosen = [&](PixelFormat to) { return to != from && wanted(name(to)); };
    if (std::ranges::none_of(kFormats, chosen)) continue;
    const Image picture = noise(format_of(from));
    Trial trial(device, picture);
    for (const PixelFormat to : kFormats) {
      if (!chosen(to)) continue;
      check(name(to), trial.prepare(format_of(to)), test::exact_conversion(picture, format_of(to)),
            test::rounding_error(to));
      std::vector owns{trial.own_ms()}, peers{trial.peer_ms()};
      // In a close race the memory's drifting pace would decide, so the two take more turns.
      const bool close = !device->is_cuda() && peers[0] < 1.5 * owns[0];
      for (int turn = 1; close && turn < 15; ++turn) {
        owns.push_back(trial.own_ms());
        peers.push_back(trial.peer_ms());
      }
      const double own = median(owns), peer = median(peers);
      const Figure& figure = figures.emplace_back(Figure{
          name(to), peer / own, unit, floor,
          fmt::format("{:.3g} ms; {} {:.3g} ms", own, device->is_cuda() ? "a copy" : "libswscale", peer)});
      // Other pairs get a row when they miss the target, or when the command line names rows.
      if (to == rgba || to == nv12 || figure.value < floor.bound || !wanted("")) report(figure);
    }
  }
  if (figures.empty()) return;
  double logs = 0;
  for (const Figure& figure : figures) logs += std::log(figure.value);
  const Figure& worst = *std::ranges::min_element(figures, {}, &Figure::value);
  report({fmt::format("Geometric mean of {} pairs", figures.size()),
          std::exp(logs / static_cast<double>(figures.size())), unit,
          device->is_cuda() ? floor : at_least(2)});
  report({"The worst of them", worst.value, unit, floor, worst.name});
}

void time_mosaic(const std::shared_ptr<Device>& device, PixelFormat from) {
  const std::string name = name_of(from) + " to rgba";
  if (!wanted(name)) return;
  // Grey stripes, which only an edge-aware method gets right.
  const auto stripes = [](int component, int x, int) { return component == 3 ? 255 : x % 5 < 2 ? 220 : 30; };
  const double scale = describe(from).full_scale() / 255.0;
  Trial trial(device, test::make_picture(format_of(from),
                                         [&](int, int x, int y) { return stripes(0, x, y) * scale; }));
  check(name, trial.prepare(format_of(rgba)), stripes, 1);
  report({name, trial.own_ms(), "ms", at_most(device->is_cuda() ? 0.3 : 100)});
}

void time_tone_mapping(const std::shared_ptr<Device>& device) {
  const std::string name = "HLG p010le to SDR rgba";
  if (!wanted(name)) return;
  // BT.2408 puts a grey card at 38% and 26 nits, which sRGB shows as code 100 when white is 203 nits.
  const ColourSpec hlg{
      .matrix = ColourMatrix::bt2020, .transfer = Transfer::hlg, .primaries = Primaries::bt2020};
  Trial trial(device, test::make_picture({kSize, p010, hlg},
                                         [](int component, int, int) { return component == 0 ? 397 : 512; }));
  check(
      name, trial.prepare(format_of(rgba)),
      [](int component, int, int) { return component == 3 ? 255 : 100; }, 1);
  report({name, trial.own_ms(), "ms"});
}

void run(const std::shared_ptr<Device>& device) {
  time_pairs(device);
  for (const PixelFormat format : {bayer_rggb8, bayer_grbg14}) time_mosaic(device, format);
  time_tone_mapping(device);
}

const Group kGroup("convert", &run);

}  // namespace
}  // namespace seamline::bench
