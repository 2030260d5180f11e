#include "app/document/edits/live_edits.h"

#include <algorithm>

#include "compute/jobs/setup/rig.h"

namespace seamline {
namespace {

std::vector<CaptureSize> offers(const CaptureDevice& device, const CaptureMode& mode) {
  std::vector<CaptureSize> found;
  for (const CaptureFormat& format : device.formats) {
    if (mode.code.empty() || mode.code == format.code)
      found.insert(found.end(), format.sizes.begin(), format.sizes.end());
  }
  return found;
}

template <class T, class Key>
std::vector<T> descending(std::vector<T> values, Key key) {
  std::ranges::sort(values, std::greater(), key);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

}  // namespace

void play_as_live(Project& project, bool on) {
  for (Source& source : project.sources) {
    if (!source.has_address()) source.live = on ? std::optional(LiveInput{LiveKind::file}) : std::nullopt;
  }
}

bool plays_files_as_live(const Project& project) {
  return std::ranges::any_of(project.sources,
                             [](const Source& source) { return source.live && !source.has_address(); });
}

CaptureMode capture_mode(const Source& source) {
  return {source.live ? source.live->capture_format : "", source.format.size, source.format.rate};
}

std::vector<Size> sizes_offered(const CaptureDevice& device, const CaptureMode& mode) {
  std::vector<Size> sizes;
  for (const CaptureSize& offer : offers(device, mode)) sizes.push_back(offer.size);
  return descending(sizes, [](Size size) { return std::pair(size.width, size.height); });
}

std::vector<Rational> rates_offered(const CaptureDevice& device, const CaptureMode& mode) {
  std::vector<Rational> rates;
  for (const CaptureSize& offer : offers(device, mode)) {
    if (!mode.size || mode.size == offer.size)
      rates.insert(rates.end(), offer.rates.begin(), offer.rates.end());
  }
  return descending(rates, std::identity());
}

void set_capture_mode(Project& project, int source, const CaptureDevice& device, CaptureMode mode) {
  if (std::ranges::count(device.formats, mode.code, &CaptureFormat::code) == 0) mode.code.clear();
  if (mode.size && std::ranges::count(sizes_offered(device, mode), *mode.size) == 0) mode.size.reset();
  if (mode.rate && std::ranges::count(rates_offered(device, mode), *mode.rate) == 0) mode.rate.reset();
  Source& changed = project.sources.at(source);
  changed.live.value().capture_format = mode.code;
  changed.format.rate = mode.rate;
  if (std::exchange(changed.format.size, mode.size) != mode.size && mode.size)
    fit_cameras(project, source, *mode.size);
}

}  // namespace seamline
