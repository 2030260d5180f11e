#pragma once

#include <QCoreApplication>

#include "ui/widgets/panel.h"

class QAction;

namespace seamline {

/// What is made of the cameras together: the stitch distance, the picture and the sound.
class OutputPanel : public Panel {
  Q_DECLARE_TR_FUNCTIONS(OutputPanel)

 public:
  OutputPanel(Document& document, QWidget* monitor, QAction* export_action, QWidget* parent = nullptr);

 private:
  void add_distance();
  void add_projection(QWidget* monitor);
  void add_picture();
  void add_size(Section* section);
  void add_rate(Section* section);
};

}  // namespace seamline
