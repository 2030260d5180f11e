#include "compute/media/write/file_series.h"

#include "compute/core/error.h"

namespace seamline::media {

FileSeries::FileSeries(const WriterOptions& options)
    : pattern_(options.path), overwrite_(options.overwrite), first_number_(options.first_number) {
  files_.emplace_back(path_of(0), overwrite_);
  if (path_of(0) == pattern_ || overwrite_ == Overwrite::allow) return;
  for (std::int64_t i = 1; i < options.frame_count; ++i) {
    if (std::error_code error; exists(path_of(i), error)) throw_write_error(path_of(i), EEXIST);
  }
}

std::filesystem::path FileSeries::path_of(std::int64_t index) const {
  return numbered_path(pattern_, first_number_ + index);
}

void FileSeries::add(std::string_view bytes) {
  if (files_.size() == stored_) files_.emplace_back(path_of(std::ssize(files_)), overwrite_);
  files_.back().write(bytes);
  files_.back().close();
  ++stored_;
}

void FileSeries::commit() {
  std::vector<std::filesystem::path> created;
  try {
    for (AtomicFile& file : files_) {
      std::error_code error;
      const bool is_new = !exists(symlink_status(file.target(), error));
      file.commit();
      if (is_new) created.push_back(file.target());
    }
  } catch (const Error&) {
    std::error_code ignored;
    for (const std::filesystem::path& path : created) remove(path, ignored);
    throw;
  }
}

}  // namespace seamline::media
