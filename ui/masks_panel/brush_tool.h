#pragma once

#include <QCoreApplication>

#include "ui/masks_panel/mask_tool.h"

namespace seamline {

/// Paints with the easel's role, or erases. A pen's pressure narrows it, and a pen's other end always erases.
class BrushTool : public MaskTool {
  Q_DECLARE_TR_FUNCTIONS(BrushTool)

 public:
  BrushTool(Easel& easel, bool erases) : MaskTool(easel), erases_(erases) {}

  void drag(const Stage& stage, const Pointer& pointer) override;
  void hover(const Stage& stage, const std::optional<Pointer>& pointer) override;
  void paint(QPainter& painter, const Stage& stage) const override;

 private:
  bool begin(const Stage& stage, const Pointer& pointer) override;
  [[nodiscard]] QString usage() const override;
  [[nodiscard]] double radius_for(const Pointer& pointer) const;

  bool erases_;
  bool seen_once_ = false;  ///< Only one camera sees what is under the pointer.
  /// Of the stroke that is being drawn. Leaving the picture ends one mark, and coming back starts the next.
  std::vector<Mark> marks_;
  std::optional<Pointer> last_;
};

}  // namespace seamline
