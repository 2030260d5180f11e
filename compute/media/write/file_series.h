// The file of a still, or those of a sequence. Private to compute/media.
#pragma once

#include "compute/media/write/writer.h"

namespace seamline::media {

/// All wait under hidden names until the last is whole.
class FileSeries {
 public:
  /// Throws Error if the first cannot be made, or any that are known of would be refused.
  explicit FileSeries(const WriterOptions& options);

  void add(std::string_view bytes);
  /// A failure removes those that were new.
  void commit();

 private:
  [[nodiscard]] std::filesystem::path path_of(std::int64_t index) const;

  std::filesystem::path pattern_;
  Overwrite overwrite_;
  std::int64_t first_number_;
  std::vector<AtomicFile> files_;
  std::size_t stored_ = 0;
};

}  // namespace seamline::media
