// The formats that read_gyro() knows. Private to compute/media.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "compute/core/gyro.h"

namespace seamline::media {

/// Takes a sensor's reading at an instant of its file's clock.
using TakeReading = std::function<void(const GyroSample&)>;

/// False if the file has no such record.
bool read_insta_motion(const std::filesystem::path& file, const TakeReading& take);

class GpmfReader {
 public:
  /// The track's packets, in order.
  void read(std::string_view packet, double start_seconds, double span_seconds, const TakeReading& take);

 private:
  double first_seconds_ = 0, next_seconds_ = 0;
  double readings_ = 0, packets_ = 0;
};

class CammReader {
 public:
  /// Likewise.
  void read(std::string_view packet, double seconds, const TakeReading& take);

 private:
  glm::vec3 acceleration_{};  ///< It comes in packets of its own.
};

}  // namespace seamline::media
