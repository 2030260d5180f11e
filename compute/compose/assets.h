// The files of overlays and looks, in a device's memory. Whoever asks for one that is still in use shares it,
// unless its files have changed since.
#pragma once

#include <filesystem>
#include <memory>

#include "compute/core/project.h"
#include "compute/device/buffer.h"
#include "kernels/compose/look.h"

namespace seamline {

/// What an asset is made from.
struct AssetName {
  std::filesystem::path file, mask;
  ColourSpec signal;  ///< Of an overlay: the transfer and primaries to bring it to.
  bool is_look = false;
  bool operator==(const AssetName&) const = default;
};

[[nodiscard]] AssetName asset_name(const Overlay& overlay, const ColourSpec& signal = {});
[[nodiscard]] AssetName asset_name(const Look& look);

/// It never changes.
struct Asset {
  /// Tells one version of the files from another.
  using Stamp = std::array<std::int64_t, 4>;

  std::shared_ptr<Device> device;
  AssetName name;
  Stamp stamp{};
  std::string error;  ///< Why the files cannot be used. If so, the rest is empty.
  Buffer<kernels::Texel> texels;
  Size size;           ///< Of an overlay.
  kernels::Look look;  ///< Without its strength.
};

[[nodiscard]] Asset::Stamp stamp_of(const AssetName& name);

/// Blocks while it reads the files. Any thread.
[[nodiscard]] std::shared_ptr<const Asset> load_asset(const std::shared_ptr<Device>& device,
                                                      const AssetName& name);

}  // namespace seamline
