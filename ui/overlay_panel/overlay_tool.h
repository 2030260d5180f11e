#pragma once

#include <optional>

#include "compute/compose/placement.h"
#include "ui/viewport/tool.h"

namespace seamline {

class Document;
class OverlayFiles;

/// Picks an overlay, moves it by its picture, scales it by a corner and turns it by a knob above it.
class OverlayTool : public ViewportTool {
  Q_OBJECT

 public:
  OverlayTool(Document& document, const OverlayFiles& files, QObject* parent);

  /// Always one that exists, or -1 when there is none.
  [[nodiscard]] int selected() const;
  void select(int overlay);
  void remove_selected();

  bool press(const Stage& stage, const Pointer& pointer) override;
  void drag(const Stage& stage, const Pointer& pointer) override;
  void release() override;
  void hover(const Stage& stage, const std::optional<Pointer>& pointer) override;
  [[nodiscard]] bool wants_key(const QKeyEvent& event) const override;
  void key(const Stage& stage, const QKeyEvent& event) override;
  [[nodiscard]] Qt::CursorShape cursor() const override;
  [[nodiscard]] QString hint() const override;
  void paint(QPainter& painter, const Stage& stage) const override;

 signals:
  void selection_changed();

 private:
  enum class Part { picture, corner, knob };
  struct Grip {
    int overlay = 0;
    Part part = Part::picture;
  };
  /// An overlay as a stage shows it.
  struct Shown {
    kernels::PlacedOverlay placed;
    kernels::View<float> frame;
  };
  struct Hold {
    Grip grip;
    Overlay overlay;  ///< As it was at the press, and so is the next.
    Shown shown;
    Rational time;
    glm::dvec2 point;
    glm::dvec3 ray;
    bool moved = false;
  };
  struct Handle {
    Part part;
    glm::dvec2 point, anchor;  ///< In the view: where it is, and the place on the outline that it hangs from.
  };

  [[nodiscard]] std::optional<Shown> shown(const Stage& stage, int overlay) const;
  [[nodiscard]] static std::vector<Handle> handles(const Stage& stage, const Shown& shown);
  [[nodiscard]] std::optional<Grip> grip_at(const Stage& stage, glm::dvec2 point) const;
  static void move(const Hold& hold, const glm::dvec3& ray, Overlay& overlay);
  static void scale_or_turn(const Hold& hold, const glm::dvec3& ray, bool in_steps, Overlay& overlay);

  Document& document_;
  const OverlayFiles& files_;
  int selected_ = 0;
  std::optional<Grip> hovered_;
  std::optional<Hold> hold_;
};

}  // namespace seamline
