#pragma once

#include <QCoreApplication>

#include "app/document/edits/mask_edits.h"
#include "ui/viewport/tool.h"

namespace seamline {

class Document;
class LiveSeams;
class Preview;

enum class StrokeSpan { whole_take, marked_range, from_playhead };

/// What the mask tools work on, and the settings that they share.
struct Easel {
  static constexpr double kSmallestBrush = 0.5, kLargestBrush = 60;

  Document& document;
  Preview& preview;
  LiveSeams& seams;
  std::function<void()> changed;  ///< Called by a tool that has changed a setting.

  MaskRole role = MaskRole::include;
  double size_degrees = 8;  ///< Across the brush.
  StrokeSpan span = StrokeSpan::whole_take;
  double fade_seconds = 0.25;
};

[[nodiscard]] inline Brush brush_for(MaskRole role) {
  return role == MaskRole::include ? Brush::include : Brush::exclude;
}

/// What the brushes, the polygon tool and the seam tool have in common. With Ctrl or Alt, a click chooses a
/// camera and a drag looks around.
class MaskTool : public ViewportTool {
  Q_DECLARE_TR_FUNCTIONS(MaskTool)

 public:
  explicit MaskTool(Easel& easel) : easel_(easel) {}

  bool press(const Stage& stage, const Pointer& pointer) final;
  void release() override;
  void hover(const Stage& stage, const std::optional<Pointer>& pointer) override;
  [[nodiscard]] bool wants_key(const QKeyEvent& event) const override;
  void key(const Stage& stage, const QKeyEvent& event) override;
  void put_down() override { pointer_.reset(); }
  [[nodiscard]] QString hint() const final;

 protected:
  struct Aim {
    int camera = 0;
    Vector direction;
  };

  /// False to let the drag move the view.
  virtual bool begin(const Stage& stage, const Pointer& pointer) = 0;
  [[nodiscard]] virtual QString usage() const = 0;

  /// The camera that a press would work on: among the sources the one whose picture it is, and otherwise the
  /// selected one or, where that sees nothing nearby, the one that shows.
  [[nodiscard]] std::optional<Aim> aim_at(const Stage& stage, glm::dvec2 point) const;
  /// The same for the pointer, or else the selected camera.
  [[nodiscard]] int aimed_camera() const;
  /// Among the sources, what `camera` sees at that point.
  [[nodiscard]] static std::optional<Vector> direction_at(const Stage& stage, int camera, glm::dvec2 point);

  /// Starts an undo step, which release() ends.
  void start_step(const Stage& stage);
  /// False once it has ended, which an undo or a change of cameras does too.
  [[nodiscard]] bool in_step() const;
  /// `change` finds the cameras without the strokes that this step added before.
  void edit(const QString& name, const std::function<void(Project&)>& change);
  /// The same, for a change that adds strokes with the step's hold.
  void add_paint(const QString& name, const std::function<void(Project&)>& change);

  [[nodiscard]] Easel& easel() const { return easel_; }
  [[nodiscard]] Rational step_time() const { return time_; }
  [[nodiscard]] const Hold& step_hold() const { return hold_; }
  /// Absent while it is off the viewport.
  [[nodiscard]] const std::optional<Pointer>& pointer() const { return pointer_; }
  void set_pointer(const Pointer& pointer) { pointer_ = pointer; }

 private:
  [[nodiscard]] bool is_off_range() const;

  Easel& easel_;
  std::optional<Pointer> pointer_;
  std::optional<int> other_camera_;         ///< That the pointer aims at, if it is not the selected one.
  std::vector<std::size_t> stroke_counts_;  ///< Of each camera before the step; empty outside one.
  Rational time_;
  Hold hold_;
};

}  // namespace seamline
