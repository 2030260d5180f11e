// Private to compute/media.
#pragma once

#include <map>
#include <string>

#include "compute/media/ffmpeg.h"

namespace seamline::media {

inline void add_options(AVDictionary** dictionary, const std::map<std::string, std::string>& values) {
  for (const auto& [key, value] : values) av_dict_set(dictionary, key.c_str(), value.c_str(), 0);
}

/// The dictionary that one call of FFmpeg's takes, and leaves the unused options in.
class Options {
 public:
  explicit Options(const std::map<std::string, std::string>& values = {}) { add_options(get(), values); }
  Options(const Options&) = delete;
  Options& operator=(const Options&) = delete;
  ~Options() { av_dict_free(get()); }

  [[nodiscard]] AVDictionary** get() { return &dictionary_; }

 private:
  AVDictionary* dictionary_ = nullptr;
};

}  // namespace seamline::media
