#pragma once

#include <QCoreApplication>
#include <QImage>
#include <QWidget>

#include "app/document/document.h"

namespace seamline {

class JobRunner;

/// A raw file's first frame as it is described, whether or not the length fits. It is read off the window's
/// thread. Dragging it sideways asks for another width, as one gesture of the document.
class RawPicture : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(RawPicture)

 public:
  RawPicture(JobRunner& jobs, Document& document, std::function<void(int)> set_width);

  /// The source must have a pixel format and a size.
  void show_source(const Source& source);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void hideEvent(QHideEvent* event) override;

 private:
  struct Drag {
    double x = 0;
    int width = 0;
  };

  void read();
  void end_drag();

  JobRunner& jobs_;
  Document& document_;
  std::function<void(int)> set_width_;
  Source source_;
  bool reading_ = false;
  QImage picture_;
  std::optional<Drag> drag_;
};

}  // namespace seamline
