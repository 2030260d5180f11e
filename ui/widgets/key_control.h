#pragma once

#include <QWidget>
#include <functional>

#include "app/document/edits/parameters.h"

class QToolButton;

namespace seamline {

class Document;

/// A diamond that adds or removes a parameter's key at the playhead, as one undo step. It is grey while the
/// parameter is constant, hollow between keys and filled on one. Arrows beside it go to the nearest keys.
class KeyControl : public QWidget {
  Q_OBJECT

 public:
  /// `label` tells it from others: its diamond's object name is "Yaw key" or the like.
  KeyControl(Document& document, const QString& label, QWidget* parent = nullptr);

  /// Call it whenever the project or the time has changed, as Panel::on_refresh() does.
  void show_parameter(std::optional<Parameter> parameter);

 private:
  void toggle();
  [[nodiscard]] std::optional<Rational> neighbour(int direction) const;

  Document& document_;
  std::optional<Parameter> parameter_;
  QToolButton *previous_, *diamond_, *next_;
  int look_ = -1;
};

}  // namespace seamline
