#pragma once

#include <QCoreApplication>

#include "ui/widgets/panel.h"

namespace seamline {

/// The selected camera's pose, lens and crop, and presets for the whole rig.
class CameraPanel : public Panel {
  Q_DECLARE_TR_FUNCTIONS(CameraPanel)

 public:
  explicit CameraPanel(Document& document, QWidget* parent = nullptr);

 private:
  using Panel::camera;
  /// What the user has adjusted is no longer guessed, measured or inferred.
  [[nodiscard]] Camera& camera(Project& project) const;

  void add_lens();
  void add_crop();
  void add_distortion();
  void add_position();

  /// Makes a track follow the size of the camera's picture: from `from` to `to` times `side`.
  void fit_to_picture(ValueSlider* slider, int Size::*side, double from, double to);
};

}  // namespace seamline
