#pragma once

#include <span>

#include "compute/media/live/connection.h"

namespace seamline {

/// Turns a live source's parcels of sound into interleaved floats. One thread at a time.
class ParcelSound {
 public:
  ParcelSound(int sample_rate, int channels);
  ParcelSound(const ParcelSound&) = delete;
  ParcelSound& operator=(const ParcelSound&) = delete;
  ~ParcelSound();

  /// Valid until the next call, and empty for bad data. `stretch`, which is near 1, makes it that much
  /// longer.
  [[nodiscard]] std::span<const float> decode(const Parcel& parcel, double stretch);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace seamline
