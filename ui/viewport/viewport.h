#pragma once

#include <QOpenGLWidget>
#include <functional>
#include <memory>

#include "render/view_mode.h"

namespace seamline {

class Preview;
struct Project;
class ViewCamera;

/// What the left button does in the stitched views. The middle and right buttons always look around, and in
/// the source view the left one drags crops. With Shift, moving a camera rolls it. A double click looks at
/// the place.
enum class ToolKind { look, move_camera };

/// Shows a preview's pictures, which must outlive it. It takes the project and the time from the preview,
/// and changes neither: it asks for edits through its signals.
class Viewport : public QOpenGLWidget {
  Q_OBJECT

 public:
  /// Sets OpenGL's options. Call it before making the QApplication.
  static void prepare_application();

  explicit Viewport(Preview& preview, QWidget* parent = nullptr);
  ~Viewport() override;

  [[nodiscard]] ViewMode mode() const;
  void set_mode(ViewMode mode);
  /// Each mode keeps its own direction and zoom. These act on the current one.
  void zoom(double factor);
  void reset_view();
  [[nodiscard]] const ViewCamera& view() const;

  void set_tool(ToolKind tool);
  /// -1 for none.
  void set_selected_camera(int camera);
  /// Each camera's rim, number and masks, in the stitched views. Off at first.
  void set_show_outlines(bool show);
  /// Red stripes where a channel is at white, and blue where all are at black.
  void set_show_clipping(bool show);

 signals:
  void mode_changed();
  void camera_clicked(int camera);
  /// Plain text on the pixel under the cursor; empty when there is none.
  void readout_changed(const QString& text);
  /// A drag: any number of edits between these two, which make one undo step.
  void gesture_began();
  void edit_requested(const QString& name, const std::function<void(seamline::Project&)>& change);
  void gesture_ended();
  /// A new picture is drawn; emitted at the end of paintGL(), with the context current.
  void picture_drawn(const seamline::Project* project, bool settled);

 protected:
  void initializeGL() override;
  void paintGL() override;
  bool event(QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace seamline
