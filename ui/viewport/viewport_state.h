// The viewport's private state. viewport.cpp has its picture and view, and viewport_input.cpp its pointer.
#pragma once

#include <QTimer>

#include "app/preview/preview.h"
#include "ui/viewport/annotation.h"
#include "ui/viewport/display.h"
#include "ui/viewport/grip.h"
#include "ui/viewport/repaint_hold.h"
#include "ui/viewport/steering.h"
#include "ui/viewport/tool.h"
#include "ui/viewport/viewport.h"

namespace seamline {

struct Viewport::State {
  struct Press {
    Qt::MouseButton button = Qt::NoButton;
    glm::dvec2 last{};
    std::optional<Grip> grip;  ///< Without one, the drag moves the view.
    bool dragging = false;
    bool by_tool = false;  ///< The panel's tool has taken it.
  };

  struct Painter {
    QPointer<QWidget> panel;
    OverlayPainter paint;
  };

  State(Viewport& owner, Preview& shown_preview) : self(owner), preview(shown_preview) {}

  /// With the context current. A failure takes the picture's place until the next picture.
  void use_display(const std::function<void()>& work);
  void open_display();
  void close_display();
  /// At once rather than when painting, which a hidden window never does: the preview needs its cubemaps
  /// back.
  void take(const Picture& picture);
  void forget_picture();
  void follow_project();
  void view_changed();
  /// Gives the view the newest virtual camera, at the time of the picture on show. True if it has moved.
  bool follow_frame();
  void zoom(double factor, glm::dvec2 point);
  void refresh();
  void refresh_overlay();
  static bool is_showing(const Painter& painter);
  void paint_for_panels(QPainter& painter) const;
  void ask_for_readout();
  void read_out();

  /// Does nothing unless a panel's tool has cameras to work on.
  void use_tool(const std::function<void(ViewportTool&, const Stage&)>& call);
  void change_tool(ToolKind kind, ViewportTool* own, QWidget* panel);
  bool offer_press(const Pointer& pointer);
  void hover_at(const Pointer& pointer);
  void move_to(const Pointer& pointer, Qt::MouseButtons buttons);
  [[nodiscard]] std::optional<Grip> grip_at(const Pointer& pointer) const;
  void drag_to(const Pointer& pointer);
  void release();

  Viewport& self;
  Preview& preview;
  ViewCamera view;
  Steering steering{self, preview};
  double requested_ratio = 1;
  std::optional<Display> display;
  QMetaObject::Connection context_watch;
  Annotation* overlay = new Annotation(&self, [this](QPainter& painter) { paint_for_panels(painter); });
  Picture shown;  ///< Without its pixels.
  bool undrawn = false;
  QString failure;
  RepaintHold repaint_hold;

  ToolKind tool = ToolKind::look;
  QPointer<ViewportTool> panel_tool;
  QPointer<QWidget> tool_panel;
  std::vector<Painter> painters;
  Annotation::Content drawn_for_panels;
  int selected = -1;
  bool show_outlines = false;
  bool show_clipping = false;
  std::optional<Press> press;
  std::optional<glm::dvec2> hover;
  QString readout;
  QTimer readout_timer;
};

}  // namespace seamline
