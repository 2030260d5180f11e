#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>

#include "compute/device/image.h"
#include "compute/media/read/source_info.h"

namespace seamline {

struct ReaderOptions {
  /// Of pictures to keep around the last read, so that going back decodes nothing. 0 for a single pass.
  std::size_t history_bytes = 0;
  /// Told once of each damaged frame, with its time, on the thread that reads.
  std::function<void(const std::string&)> on_note;
};

struct DecoderInfo {
  std::string name;  ///< "NVDEC", or the software decoder's.
  bool on_gpu = false;
  std::string reason;  ///< Why not NVDEC, as a clause: "NVDEC cannot decode h264 at 5760x2880".
};

using Deadline = std::optional<std::chrono::steady_clock::time_point>;

struct SourceFrame {
  Image image;            ///< Complete, of the source's size, and where the device's kernels can read it.
  Rational time_seconds;  ///< On the source's clock.
  bool exact = true;      ///< False for an earlier picture that stands in because the deadline passed.
};

/// Decodes one source, in any order. One thread at a time: give each source a thread of its own, since
/// read() works only while it is called. Failures throw Error, naming the file and the cause.
class SourceReader {
 public:
  SourceReader(std::shared_ptr<Device> device, Source source, ReaderOptions options = {});
  SourceReader(const SourceReader&) = delete;
  SourceReader& operator=(const SourceReader&) = delete;
  ~SourceReader();

  [[nodiscard]] const Source& source() const;
  [[nodiscard]] const SourceInfo& info() const;
  /// It turns to software if NVDEC fails later on.
  [[nodiscard]] DecoderInfo decoder() const;

  /// Follows an edit. A new offset or colour costs nothing; anything else opens the files again. If it
  /// throws, the reader is as it was.
  void set_source(const Source& source);

  /// The picture nearest to a time on the source's clock, which is the project's time plus the source's
  /// offset. Times outside give the first or the last picture, and a damaged frame gives a neighbour. The
  /// same picture twice running has the same serial. Throws Cancelled within a frame's decoding of a stop;
  /// the work done so far is kept.
  ///
  /// A deadline is for scrubbing. Once it has passed, the read gives the picture that it has reached on its
  /// way from the keyframe, and the next read carries on from there.
  [[nodiscard]] SourceFrame read(Rational time_seconds, const std::stop_token& stop = {},
                                 Deadline deadline = {});
  /// For idle moments between reads that step one way: decodes about one picture towards where the history
  /// ends on that side, so that passing there will not wait for a seek. False once nothing is left to do.
  bool prepare(bool backwards);
  /// It takes effect at the next read.
  void set_history_bytes(std::size_t bytes);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace seamline
