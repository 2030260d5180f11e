#pragma once

#include <QCoreApplication>
#include <QWidget>

#include "app/preview/depth/depth_preview.h"
#include "render/depth/depth_mode.h"

namespace seamline {

/// Says what the depth view's colours mean. Its accessible description says the same.
class DepthLegend : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(DepthLegend)

 public:
  explicit DepthLegend(QWidget* parent = nullptr);

  void set_map(const DepthMap& map, DepthMode mode);
  /// Marks where the value under the cursor lies.
  void set_sample(const std::optional<DepthSample>& sample);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  struct Content {
    QString title;
    std::optional<DepthScale> scale;  ///< For a bar.
    DepthMode mode{};
    std::vector<std::pair<QColor, QString>> swatches;
    bool operator==(const Content&) const = default;
  };

  [[nodiscard]] static Content content_of(const DepthMap& map, DepthMode mode);
  void paint_bar(QPainter& painter, const QRectF& bar, const DepthScale& scale) const;

  Content content_;
  std::optional<DepthSample> sample_;
};

}  // namespace seamline
