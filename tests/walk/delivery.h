// An exported video, as FFmpeg reads it, and its distance from the courtyard that was filmed.
#pragma once

#include <QImage>
#include <QJsonObject>
#include <filesystem>

#include "compute/core/project.h"

namespace seamline::test {

class Delivery {
 public:
  explicit Delivery(const std::filesystem::path& file);

  [[nodiscard]] QSize size() const;
  [[nodiscard]] int frames() const { return video_["nb_frames"].toString().toInt(); }
  [[nodiscard]] QString codec() const { return video_["codec_name"].toString(); }
  /// ffprobe's "Spherical Mapping"; empty for flat video.
  [[nodiscard]] QJsonObject sphere() const;

  [[nodiscard]] QImage frame(int number) const;
  /// The correlation of its sound with the courtyard's, from this frame of the loop on.
  [[nodiscard]] double sound_match(int loop_frame) const;

 private:
  QString file_;
  QJsonObject video_;
};

/// What a perfect, level camera at the rig's centre sees, at a frame of the courtyard's loop. `output` is
/// read at `time`.
[[nodiscard]] QImage true_picture(const Output& output, Rational time, int loop_frame);

/// difference() at a small size, at which the footage's softness does not count.
[[nodiscard]] double coarse_difference(const QImage& a, const QImage& b);

/// The picture's coarse difference from the truth, over its least from the truth turned by 3 degrees about
/// any axis. It is under 1 only if the picture is aimed and levelled to about half of that.
[[nodiscard]] double misfit(const QImage& picture, const Output& output, Rational time, int loop_frame);

}  // namespace seamline::test
