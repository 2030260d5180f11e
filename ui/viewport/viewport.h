#pragma once

#include <QOpenGLWidget>
#include <functional>
#include <memory>
#include <optional>

#include "kernels/vector.h"
#include "render/view_mode.h"

namespace seamline {

class Preview;
struct Project;
struct Stage;
class ViewCamera;
class ViewportTool;

/// What the left button does in the stitched views. The middle and right buttons always look around, and in
/// the source view the left one drags crops. With Shift, moving a camera rolls it. A double click looks at
/// the place. In the reframe view, looking around and zooming edit the virtual camera.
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

  /// Changes to look-around, with a direction of the rig in the middle. The zoom stays unless a field of view
  /// is given.
  void look_towards(const kernels::Vec3<double>& direction, std::optional<double> fov_degrees = {});

  void set_tool(ToolKind tool);
  /// A panel's own tool (ui/viewport/tool.h), until another is set or `panel` is hidden.
  void set_tool(ViewportTool& tool, QWidget& panel);
  /// Goes back from a panel's tool to the last ToolKind.
  void drop_tool();
  /// Null while a ToolKind is in use.
  [[nodiscard]] ViewportTool* panel_tool() const;
  [[nodiscard]] ToolKind tool() const;
  /// An OverlayPainter that draws whenever `panel` is visible. It is called again when the view, the project
  /// or the selection changes, or the cameras move with time. For anything else, call repaint_overlay().
  void add_painter(QWidget& panel, std::function<void(QPainter&, const Stage&)> painter);
  void repaint_overlay();

  /// -1 for none.
  void set_selected_camera(int camera);
  /// Each camera's rim, number and masks, in the stitched views. Off at first.
  void set_show_outlines(bool show);
  /// Red stripes where a channel is at white, and blue where all are at black.
  void set_show_clipping(bool show);

 signals:
  void mode_changed();
  /// tool() or panel_tool().
  void tool_changed();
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
  bool eventFilter(QObject* watched, QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void tabletEvent(QTabletEvent* event) override;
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
