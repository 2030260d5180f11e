#include "compute/compose/assets.h"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "compute/compose/cube_file.h"
#include "compute/compose/overlay_picture.h"
#include "compute/core/error.h"

namespace seamline {
namespace {

using kernels::kTexelUnit;
using kernels::Texel;

/// Appends the table's entries to `texels`, with the codes spread over their range.
kernels::ColourTable packed(const Lut::Table& table, std::vector<Texel>& texels) {
  // Further out, a value clips almost all of its cells, and would cost the others precision.
  constexpr float kLowest = -7;
  constexpr float kHighest = 8;
  float low = 0;
  float high = 1;
  for (const Lut::Rgb& entry : table.entries) {
    low = std::max(std::min(low, std::ranges::min(entry)), kLowest);
    high = std::min(std::max(high, std::ranges::max(entry)), kHighest);
  }
  kernels::ColourTable result{.size = table.size, .value = {(high - low) / kTexelUnit, low}};
  for (int c = 0; c < 3; ++c) {
    const float gain = static_cast<float>(table.size - 1) / (table.high.at(c) - table.low.at(c));
    result.place[c] = {gain, -table.low.at(c) * gain};
  }
  for (const Lut::Rgb& entry : table.entries) {
    Texel& texel = texels.emplace_back();
    for (int c = 0; c < 3; ++c)
      texel.codes[c] = static_cast<std::uint16_t>(
          std::lrint((std::clamp(entry.at(c), low, high) - low) / result.value.gain));
  }
  return result;
}

/// Makes a shaper give the cube's domain as 0 to 1, which its codes can hold whatever that domain is.
void normalise_between(Lut& lut) {
  if (lut.curves.size == 0 || lut.cube.size == 0) return;
  for (Lut::Rgb& entry : lut.curves.entries) {
    for (int c = 0; c < 3; ++c)
      entry.at(c) = (entry.at(c) - lut.cube.low.at(c)) / (lut.cube.high.at(c) - lut.cube.low.at(c));
  }
  lut.cube.low.fill(0);
  lut.cube.high.fill(1);
}

void upload(Asset& asset, std::span<const Texel> texels) {
  const std::unique_ptr<Queue> queue = asset.device->make_queue();
  asset.texels.assign(*asset.device, *queue, texels);
  queue->wait();
}

void read_look(Asset& asset) {
  Lut lut = read_cube_file(asset.name.file);
  normalise_between(lut);
  std::vector<Texel> texels;
  asset.look.curves = packed(lut.curves, texels);
  asset.look.cube = packed(lut.cube, texels);
  upload(asset, texels);
  if (lut.curves.size > 0) asset.look.curves.entries = asset.texels.data();
  if (lut.cube.size > 0) asset.look.cube.entries = asset.texels.data() + lut.curves.size;
}

void read_overlay(Asset& asset) {
  try {
    const OverlayPicture picture = read_overlay_picture(asset.name.file, asset.name.mask, asset.name.signal);
    upload(asset, picture.texels);
    asset.size = picture.size;
  } catch (const Error& error) {
    throw Error("{} (an overlay needs it)", error.what());
  }
}

}  // namespace

AssetName asset_name(const Overlay& overlay, const ColourSpec& signal) {
  return {overlay.file, overlay.mask, {.transfer = signal.transfer, .primaries = signal.primaries}};
}

AssetName asset_name(const Look& look) {
  return {.file = look.file, .is_look = true};
}

Asset::Stamp stamp_of(const AssetName& name) {
  std::error_code ignored;
  const auto time = [&](const auto& file) {
    return last_write_time(file, ignored).time_since_epoch().count();
  };
  const auto size = [&](const auto& file) { return static_cast<std::int64_t>(file_size(file, ignored)); };
  return {time(name.file), size(name.file), time(name.mask), size(name.mask)};
}

std::shared_ptr<const Asset> load_asset(const std::shared_ptr<Device>& device, const AssetName& name) {
  static std::mutex mutex;
  static std::vector<std::weak_ptr<const Asset>> loaded;
  const Asset::Stamp stamp = stamp_of(name);
  {
    const std::scoped_lock lock(mutex);
    std::erase_if(loaded, [](const auto& entry) { return entry.expired(); });
    for (const auto& entry : loaded) {
      auto asset = entry.lock();
      if (asset && asset->device == device && asset->name == name && asset->stamp == stamp) return asset;
    }
  }
  const auto asset = std::make_shared<Asset>(Asset{device, name, stamp});
  try {
    name.is_look ? read_look(*asset) : read_overlay(*asset);
    const std::scoped_lock lock(mutex);
    loaded.push_back(asset);
  } catch (const Error& error) {
    asset->error = error.what();
  }
  return asset;
}

}  // namespace seamline
