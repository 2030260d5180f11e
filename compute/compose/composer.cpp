#include "compute/compose/composer.h"

#include "compute/core/error.h"

namespace seamline {

struct Composer::State {
  State(std::shared_ptr<Device> device, ComposeUse for_use) : use(for_use), stitcher(std::move(device)) {}

  ComposeUse use;
  std::optional<Output> frame;
  Stitcher stitcher;
};

Composer::Composer(std::shared_ptr<Device> device, ComposeUse use)
    : state_(std::make_unique<State>(std::move(device), use)) {}

Composer::~Composer() = default;

void Composer::stitch(const Project& project, const Output& output, Rational time,
                      std::span<const Image> frames, const Image& target) {
  state_->stitcher.stitch(project, output, time, frames, target);
}

void Composer::stitch(const Project& project, Sampling sampling, Rational time, std::span<const Image> frames,
                      const CubeSurfaces& target) {
  state_->stitcher.stitch(project, sampling, time, frames, target);
}

void Composer::set_frame(std::optional<Output> frame) {
  state_->frame = std::move(frame);
}

Stitcher& Composer::stitcher() {
  return state_->stitcher;
}

void check_compositing(const Project& project) {
  for (const Overlay& overlay : project.overlays) {
    if (overlay.enabled && !exists(overlay.file))
      throw Error("{}: there is no such file", overlay.file.string());
  }
}

}  // namespace seamline
