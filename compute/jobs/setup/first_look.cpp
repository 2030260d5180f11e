#include "compute/jobs/setup/first_look.h"

#include <algorithm>
#include <future>

#include "compute/core/error.h"
#include "compute/device/convert.h"
#include "compute/media/live/live_source.h"
#include "compute/media/read/source_reader.h"

namespace seamline {
namespace {

/// Whether the picture leaves so much doubt that another of the same clip is worth its decoding.
bool is_doubtful(const layout::FrameLayout& frame) {
  return frame.blank ||
         std::ranges::any_of(frame.circles, [](const auto& circle) { return circle.support < 0.5; });
}

Image blank_rgba(const std::shared_ptr<Device>& cpu, Size size) {
  return Image::allocate(cpu, {size, PixelFormat::rgba, {.range = ColourRange::full}});
}

FirstLook look_at_camera(const std::shared_ptr<Device>& cpu, const Source& source,
                         const ImportOptions& options) {
  FirstLook look{source};
  try {
    const LiveLook seen = look_at_live(source, options.stop);
    look.size = seen.info.format.size;
    if (!seen.picture) return look;
    const Image rgba = blank_rgba(cpu, look.size);
    convert(*cpu->make_queue(), seen.picture, rgba);
    look.frame = layout::layout_of(rgba.view());
  } catch (const Error& error) {
    if (!options.skip_bad_files) throw;
    look.absence = error.what();
  }
  return look;
}

FirstLook look_at(const std::shared_ptr<Device>& cpu, const FoundSource& found,
                  const ImportOptions& options) {
  if (found.source.has_address()) return look_at_camera(cpu, found.source, options);
  FirstLook look{found.source, found.layout};
  const FormatOverride& format = found.source.format;
  if (options.keep_undescribed_raw && !(format.pixels && format.size) && is_raw(found.source)) return look;
  SourceReader reader(cpu, found.source);
  const SourceInfo& info = reader.info();
  look.size = info.format.size;
  look.tracks = info.video_tracks;
  look.roll_degrees = std::remainder(info.rotation_degrees, 360) + 0.0;
  look.facts = lens_facts(found.source, look.size);

  const Image rgba = blank_rgba(cpu, look.size);
  const auto layout_at = [&](Rational time) {
    const Image picture = reader.read(time).image;
    convert(*cpu->make_queue(), picture, rgba);
    return layout::layout_of(rgba.view());
  };
  look.frame = layout_at(0);
  if (info.kind == SourceKind::still && describe(info.format.pixels).has_alpha()) {
    look.transparency = layout::transparency_of(rgba.view());
  }
  if (info.frame_count() > 1 && is_doubtful(look.frame)) {
    layout::FrameLayout later = layout_at(info.duration_seconds / 2);
    if (look.frame.blank || support_of(later.circles) > support_of(look.frame.circles))
      look.frame = std::move(later);
  }
  return look;
}

/// A file with two tracks of one size, of which the first shows a circle, holds a pair of lenses.
std::vector<FirstLook> look_at_tracks(const std::shared_ptr<Device>& cpu, const FoundSource& found,
                                      const ImportOptions& options) {
  FirstLook first = look_at(cpu, found, options);
  if (found.layout == LensLayout::unknown && found.source.track == 0 && first.tracks == 2 &&
      first.frame.circles.size() == 1) {
    FoundSource other{found.source, LensLayout::back};
    other.source.track = 1;
    if (FirstLook second = look_at(cpu, other, options); second.size == first.size) {
      first.lenses = LensLayout::front;
      return {std::move(first), std::move(second)};
    }
  }
  return {std::move(first)};
}

}  // namespace

std::vector<FirstLook> look_at(std::span<const FoundSource> sources, const ImportOptions& options,
                               std::vector<std::string>& skipped) {
  const auto cpu = Device::open(DeviceChoice::cpu);
  std::vector<FirstLook> looks;
  std::vector<Error> failures;
  // A few at a time, since each holds a decoder and its pictures.
  // Cameras mostly make us wait, so those are all asked at once.
  const bool live =
      std::ranges::any_of(sources, [](const FoundSource& found) { return found.source.has_address(); });
  const std::size_t batch = live ? sources.size() : std::clamp(std::thread::hardware_concurrency(), 2U, 8U);
  for (std::size_t first = 0; first < sources.size(); first += batch) {
    std::vector<std::future<std::vector<FirstLook>>> pending;
    for (const FoundSource& source : sources.subspan(first, std::min(batch, sources.size() - first))) {
      pending.push_back(std::async(std::launch::async, [&] { return look_at_tracks(cpu, source, options); }));
    }
    for (auto& look : pending) {
      try {
        std::ranges::move(look.get(), std::back_inserter(looks));
      } catch (const Error& error) {
        if (!options.skip_bad_files) throw;
        failures.push_back(error);
        skipped.emplace_back(error.what());
      }
    }
  }
  if (looks.empty() && !failures.empty()) throw Error(failures.front());
  return looks;
}

}  // namespace seamline
