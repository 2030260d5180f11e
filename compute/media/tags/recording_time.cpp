#include "compute/media/tags/recording_time.h"

extern "C" {
#include <libavutil/parseutils.h>
}

#include "compute/media/read/input_file.h"

namespace seamline {

std::optional<double> recording_time(const std::filesystem::path& file) {
  const media::InputFile input(file, media::InputFile::Look::header);
  const AVDictionaryEntry* tag = av_dict_get(input.format().metadata, "creation_time", nullptr, 0);
  std::int64_t microseconds = 0;
  if (tag == nullptr || av_parse_time(&microseconds, tag->value, 0) < 0 || microseconds <= 0)
    return std::nullopt;
  return static_cast<double>(microseconds) / 1e6;
}

}  // namespace seamline
