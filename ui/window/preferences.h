#pragma once

#include "app/preview/detail.h"
#include "compute/device/device.h"

class QWidget;

namespace seamline {

class Preview;

/// The user's choices for this machine, which no project holds.
struct Preferences {
  DeviceChoice device =
      DeviceChoice::automatic;  ///< Never `cuda`, which could keep the studio from starting.
  int cache_mebibytes = 0;
  PreviewQuality quality = PreviewQuality::automatic;

  [[nodiscard]] static Preferences load();
  void save() const;
  /// All but the device, which is chosen at the start.
  void apply_to(Preview& preview) const;
};

/// Shows the dialog, and saves what is accepted. False if it is cancelled.
bool edit_preferences(QWidget* parent);

}  // namespace seamline
