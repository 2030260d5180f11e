// Footage for the tests of chunks, and what FFmpeg finds in a film.
#pragma once

#include "tests/cli/workspace.h"

namespace seamline::test {

inline constexpr int kFilmFrames = 50;

/// NAME.seamline, of a panorama at 29.97 frames/s. `sound` is an expression of t, and `encoding` ends in the
/// footage's name.
inline void make_film(const Workspace& here, const QString& name, const QString& sound,
                      const QString& encoding) {
  here.ffmpeg(QString("-f lavfi -i testsrc2=s=128x64:r=30000/1001 -f lavfi -i aevalsrc='%1':s=48000:c=stereo "
                      "-t 1.668 -pix_fmt yuv420p %2")
                  .arg(sound, encoding));
  here.seamline(QString("new %1 -o %2.seamline").arg(encoding.section(' ', -1), name));
}

/// An AAC encoder describes its hiss, which the decoder then makes up.
inline const QString kHissingTone = "0.4*sin(2*PI*441*t)+0.2*random(0)";

/// The time, length and checksum of each decoded picture.
inline QByteArray picture_sums(const Workspace& here, const QString& file) {
  return ffmpeg({"-i", "file:" + file, "-an", "-fps_mode", "passthrough", "-f", "framecrc", "-"},
                here.path());
}

/// Of the left channel.
inline std::vector<float> sound_of(const Workspace& here, const QString& file) {
  return samples_of<float>(
      ffmpeg({"-i", "file:" + file, "-af", "pan=mono|c0=c0", "-f", "f32le", "-"}, here.path()));
}

}  // namespace seamline::test

#define VERIFY_FAILS(outcome, wanted_status, words)                                            \
  do {                                                                                         \
    const seamline::test::Outcome failure = (outcome);                                         \
    QVERIFY2(failure.status == (wanted_status) && failure.err.contains(words) &&               \
                 failure.err.count("seamline: ") - failure.err.count("seamline: note: ") == 1, \
             failure.err);                                                                     \
  } while (false)
