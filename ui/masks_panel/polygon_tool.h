#pragma once

#include <QCoreApplication>

#include "ui/masks_panel/mask_tool.h"

namespace seamline {

/// Draws and edits polygons. One that holds for only part of the take is a filled stroke without width.
class PolygonTool : public MaskTool {
  Q_DECLARE_TR_FUNCTIONS(PolygonTool)

 public:
  explicit PolygonTool(Easel& easel);

  void drag(const Stage& stage, const Pointer& pointer) override;
  bool double_click(const Stage& stage, const Pointer& pointer) override;
  [[nodiscard]] bool wants_key(const QKeyEvent& event) const override;
  void key(const Stage& stage, const QKeyEvent& event) override;
  void put_down() override;
  void paint(QPainter& painter, const Stage& stage) const override;

  /// An OverlayPainter for the polygons that the project has.
  static void paint_outlines(QPainter& painter, const Stage& stage);

  struct Polygon {
    int camera = 0;
    bool is_stroke = false;
    int index = 0;  ///< In the camera's strokes, or its masks.
    MaskRole role = MaskRole::exclude;
    std::vector<Point> corners;
  };

 private:
  struct Grasp {
    Polygon polygon;       ///< As it was at the press.
    int corner = -1;       ///< -1 for the whole.
    bool inserts = false;  ///< The corner is new, and goes before the one that has its number.
  };

  bool begin(const Stage& stage, const Pointer& pointer) override;
  [[nodiscard]] QString usage() const override;
  [[nodiscard]] std::optional<Grasp> grasp_at(const Stage& stage, glm::dvec2 point) const;
  /// The selected polygon as it is now.
  [[nodiscard]] std::optional<Polygon> selection(const Stage& stage) const;
  [[nodiscard]] bool closes_draft(const Stage& stage, glm::dvec2 point) const;
  void finish_draft(const Stage& stage);
  void delete_selection(const Stage& stage);

  std::optional<Polygon> draft_;
  std::optional<Grasp> selected_;
  glm::dvec2 pressed_at_{};
  bool moving_ = false;
};

}  // namespace seamline
