#pragma once

#include "ui/widgets/panel.h"

namespace seamline {

class JobRunner;
class Preview;
class Viewport;

/// How the sphere is held and framed: stabilisation, the virtual camera, and the crop of a partial panorama.
/// While it shows, the stitched views outline the virtual camera's frame and the crop.
class FramePanel : public Panel {
  Q_OBJECT

 public:
  FramePanel(Document& document, JobRunner& jobs, Preview& preview, Viewport& viewport,
             QWidget* parent = nullptr);

 private:
  // Each is in a file of its own.
  void add_steadying(JobRunner& jobs, const Preview& preview);
  void add_virtual_camera(Viewport& viewport);
  void add_crop(JobRunner& jobs, const Preview& preview);
};

}  // namespace seamline
