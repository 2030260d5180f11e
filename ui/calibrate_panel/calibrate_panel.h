#pragma once

#include <QCoreApplication>

#include "ui/widgets/panel.h"

class QAction;
class QMenu;

namespace seamline {

class AutoStitch;
class Calibrator;
class Preview;
class Viewport;

/// The rest of the window, as far as the panel works it.
struct CalibrateLinks {
  Calibrator& calibrator;
  AutoStitch& automatic;
  Preview& preview;
  Viewport& viewport;
  QMenu& menu;  ///< Gets the panel's commands.
  QAction* move_tool = nullptr;
  QAction* horizon_tool = nullptr;  ///< Checkable; the panel gives it its effect.
  QAction* points_view = nullptr;
  QAction* sync_view = nullptr;
  std::function<void(int left, int right)> edit_pair;
};

/// Lines the cameras up and levels them, and says how far the result can be trusted.
class CalibratePanel : public Panel {
  Q_DECLARE_TR_FUNCTIONS(CalibratePanel)

 public:
  CalibratePanel(Document& document, const CalibrateLinks& links, QWidget* parent = nullptr);

 private:
  void add_head();
  void add_evidence();
  void add_horizon();
  void add_options();
  void add_rig();

  CalibrateLinks links_;
  QAction* stitch_all_ = nullptr;
};

}  // namespace seamline
