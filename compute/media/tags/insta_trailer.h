// What an Insta360 camera appends to its MP4 files. Private to compute/media.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>

#include "compute/media/tags/lens_facts.h"

namespace seamline::media {

class InstaTrailer {
 public:
  static constexpr int kCamera = 1;  ///< A protocol buffer that describes the camera and the recording.
  static constexpr int kMotion = 3;

  /// A file that has no trailer, or cannot be read, has no records.
  explicit InstaTrailer(const std::filesystem::path& path);

  /// Up to `count` bytes from a place in a record; none past its end, or if there is no such record.
  [[nodiscard]] std::string read(int record, std::int64_t place = 0, std::int64_t count = 1'000'000);
  /// One for each of two lenses, or none.
  [[nodiscard]] std::vector<StatedCircle> circles();

 private:
  struct Span {
    std::int64_t start = 0, length = 0;
  };

  std::ifstream file_;
  std::map<int, Span> records_;
};

}  // namespace seamline::media
