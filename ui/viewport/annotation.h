#pragma once

#include <QWidget>
#include <functional>
#include <memory>

#include "ui/viewport/outline.h"

namespace seamline {

/// What is drawn over the picture: outlines, crops, labels and the viewport's own failures. As a widget of
/// its own it is antialiased, and costs nothing while only the picture changes.
class Annotation : public QWidget {
 public:
  struct Content {
    ViewCamera view;
    std::shared_ptr<const Project> project;  ///< Null to draw no cameras.
    Rational time;
    int selected = -1;
    bool selected_only = false;  ///< In the stitched views.
    QString message;
    bool operator==(const Content&) const = default;
  };

  /// `paint_more` draws last.
  Annotation(QWidget* parent, std::function<void(QPainter&)> paint_more);

  /// Repaints if that changes anything.
  void set_content(Content content);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  void paint_outlines(QPainter& painter) const;
  void paint_crops(QPainter& painter) const;

  std::function<void(QPainter&)> paint_more_;
  Content content_;
  std::optional<std::vector<Outline>> outlines_;  ///< Of the content, once they have been needed.
};

}  // namespace seamline
