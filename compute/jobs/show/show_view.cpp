#include "compute/jobs/show/show_view.h"

#include "compute/jobs/show/show.h"
#include "compute/media/outlet/live_encoder.h"

namespace seamline {

ShowView::ShowView(const std::shared_ptr<Device>& device, bool reframed)
    : reframed_(reframed),
      targets_(device),
      pinned_(device, Memory::host),
      composer_(device, ComposeUse::watch) {}

void ShowView::draw(const Project& project, const LiveFrame& frame) {
  Output output = reframed_ ? project.reframe : project.output;
  output.size = live_size(project, reframed_);
  const Image target = targets_.acquire(LiveEncoder::format_for(output.size));
  composer_.stitcher().advance();
  composer_.stitcher().set_health(frame.health);
  composer_.stitch(project, output, 0, frame.pictures, target);
  Image picture = target.on_gpu() ? pinned_.acquire(target.format()) : target;
  if (target.on_gpu()) composer_.queue().copy(target.view(), picture.view());
  composer_.queue().wait();
  picture_ = std::move(picture);
}

}  // namespace seamline
