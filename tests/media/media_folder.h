// Makes footage with FFmpeg, and asks it what a file holds.
#pragma once

#include "compute/media/read/source_reader.h"
#include "tests/support/devices.h"
#include "tests/support/scratch.h"
#include "tests/support/tools.h"

namespace seamline::test {

/// An input for ffmpeg: 40 frames at 30 a second, all different, and large enough for NVDEC.
inline const QString kClip = "-f lavfi -i testsrc2=s=192x160:r=30,trim=end_frame=40 ";
inline const QString kHevc = " -c:v libx265 -preset ultrafast -x265-params log-level=none";

class MediaFolder : public Scratch {
 public:
  /// Runs ffmpeg in the folder. Double quotes keep an argument together.
  QByteArray ffmpeg(const QString& arguments) const;
  /// The same with `name` as the output.
  Source make(const QString& arguments, const std::string& name) const;
  [[nodiscard]] Source source(const std::string& name) const { return {.files = {*this / name}}; }

  /// Every picture of a file, packed, as it is stored.
  [[nodiscard]] QByteArray frames(const std::string& name, std::string_view pixels) const;
  /// ffprobe's values for `entries`, such as "stream=width", one to a line.
  [[nodiscard]] QStringList probe(const std::string& name, const QString& entries,
                                  const QString& stream = "v:0") const;
};

/// The image's samples without padding. NVDEC's layouts become the planar ones that software gives.
QByteArray packed(const std::shared_ptr<Device>& device, const Image& image);
QByteArray read_frame(const std::shared_ptr<Device>& device, SourceReader& reader, std::int64_t frame);
QByteArray read_all(const std::shared_ptr<Device>& device, SourceReader& reader);

std::shared_ptr<Device> cpu();

}  // namespace seamline::test
