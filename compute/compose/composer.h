// The one path to a picture that people see: the stitch, then the project's look, then its overlays.
// Analyses use a bare Stitcher, which knows of neither.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "compute/stitch/stitcher.h"

namespace seamline {

enum class ComposeUse {
  /// Each file is read once, and one that cannot be read throws Error.
  render,
  /// A file that changes is read again, and one that cannot be read is left out. Where no camera covers, the
  /// colour is that over black even if the target has alpha. For the preview and live shows.
  watch,
};

/// A Stitcher, and a second pass over the tiles that a look or an overlay touches. Without those it adds no
/// work. One thread at a time.
class Composer {
 public:
  Composer(const std::shared_ptr<Device>& device, ComposeUse use);
  Composer(const Composer&) = delete;
  Composer& operator=(const Composer&) = delete;
  ~Composer();

  /// Both are as Stitcher's. The first call that needs a file reads it.
  void stitch(const Project& project, const Output& output, Rational time, std::span<const Image> frames,
              const Image& target);
  void stitch(const Project& project, Sampling sampling, Rational time, std::span<const Image> frames,
              const CubeSurfaces& target);

  /// For outputs that are only a view of the finished frame, such as the preview's cube: captions then show
  /// where they lie in `frame`, and not at all if that is a cube. While it is absent, each output is itself
  /// the finished frame.
  void set_frame(std::optional<Output> frame);

  /// For remember(), forget() and the like.
  [[nodiscard]] Stitcher& stitcher();
  [[nodiscard]] Queue& queue() { return stitcher().queue(); }

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Reads the files of the look and the enabled overlays. Throws Error, naming the first that is missing or
/// unusable. Any thread.
void check_compositing(const Project& project);

}  // namespace seamline
