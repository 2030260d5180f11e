#pragma once

#include <QCoreApplication>

#include "ui/masks_panel/mask_tool.h"

namespace seamline {

/// Drags a seam: the area that it sweeps is painted for the camera behind it, and a dot for the camera ahead
/// keeps the optimiser from taking it further.
class SeamTool : public MaskTool {
  Q_DECLARE_TR_FUNCTIONS(SeamTool)

 public:
  using MaskTool::MaskTool;

  void drag(const Stage& stage, const Pointer& pointer) override;
  void hover(const Stage& stage, const std::optional<Pointer>& pointer) override;
  [[nodiscard]] Qt::CursorShape cursor() const override;
  void paint(QPainter& painter, const Stage& stage) const override;

 private:
  struct Handle {
    Vector at;
    Vector normal;  ///< Across the seam, from the first camera's side to the second's.
    std::array<int, 2> cameras{};
    int source_camera = 0;  ///< Among the sources, the one on whose picture it was found.
  };

  bool begin(const Stage& stage, const Pointer& pointer) override;
  [[nodiscard]] QString usage() const override;
  [[nodiscard]] std::optional<Handle> handle_near(const Stage& stage, glm::dvec2 point) const;

  std::optional<Handle> handle_;
  Vector dragged_to_;
  bool at_rim_ = false;
};

}  // namespace seamline
