#pragma once

#include <QCoreApplication>

#include "app/preview/inspection.h"
#include "app/preview/live_seams.h"
#include "ui/widgets/panel.h"

class QLabel;
class QMenu;

namespace seamline {

class Viewport;

/// Optimises the seams, shows how the cameras share the sphere, and holds the tools that paint on it. Its
/// views and tools are in use only while it is on show.
class MasksPanel : public Panel {
  Q_DECLARE_TR_FUNCTIONS(MasksPanel)

 public:
  /// `raise` brings it into view, for the commands that it adds to `menu`.
  MasksPanel(Document& document, JobRunner& jobs, Preview& preview, Viewport& viewport, QMenu& menu,
             std::function<void()> raise);

  // For its sections.
  [[nodiscard]] JobRunner& jobs() const { return jobs_; }
  [[nodiscard]] Preview& preview() const { return preview_; }
  [[nodiscard]] Viewport& viewport() const { return viewport_; }
  [[nodiscard]] QMenu& menu() const { return menu_; }
  [[nodiscard]] LiveSeams& seams() { return seams_; }
  void raise_panel() const { raise_(); }

  [[nodiscard]] const Inspection& inspection() const { return inspection_; }
  void set_view(MaskView view);
  void set_shows_paint(bool shows);

  /// A line under the main buttons, until the next edit. `role` is a label's.
  void say(const QString& text, const char* role = "dim");

 protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;

 private:
  void add_optimise_buttons();
  Job* optimise(bool one_frame);
  void add_status();
  void show_status();
  void inspect();

  JobRunner& jobs_;
  Preview& preview_;
  Viewport& viewport_;
  QMenu& menu_;
  std::function<void()> raise_;
  LiveSeams seams_;
  Inspection inspection_{.view = MaskView::seams, .shows_paint = true};
  QLabel* message_;
  QString said_;
  const char* said_role_ = "dim";
  History::StepId said_step_ = 0;
};

}  // namespace seamline
