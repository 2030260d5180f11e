#pragma once

#include <QWidget>

#include "app/preview/depth/depth_preview.h"
#include "render/depth/depth_mode.h"

class QActionGroup;
class QLabel;

namespace seamline {

class DepthCanvas;
class DepthLegend;
class ValueSlider;

/// The depth of the frame on show, between a bar of modes and a legend. It changes nothing in the project.
class DepthView : public QWidget {
  Q_OBJECT

 public:
  /// The preview must outlive it.
  explicit DepthView(Preview& preview, QWidget* parent = nullptr);
  ~DepthView() override;

  [[nodiscard]] DepthPreview& depth() { return depth_; }
  /// The one that the user chose, if the map has it. Else disparity for a pair without metres, or distance.
  [[nodiscard]] DepthMode mode() const;
  /// How much of the picture shows through a flat map, from 0 to 1.
  [[nodiscard]] double picture_share() const { return map_share_; }
  /// Without a factor, it resets the view.
  void zoom(std::optional<double> factor);
  /// For another project.
  void start_afresh();

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  [[nodiscard]] QWidget* make_head();
  [[nodiscard]] QWidget* make_foot();
  void refresh();

  DepthPreview depth_;
  DepthCanvas* canvas_;
  QActionGroup* modes_;
  QLabel* status_;
  DepthLegend* legend_;
  ValueSlider* share_;
  std::optional<DepthMode> chosen_;
  double map_share_ = 0.2;
  double cloud_share_ = 1;
};

}  // namespace seamline
