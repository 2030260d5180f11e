#pragma once

#include <QOpenGLWidget>

#include "app/preview/depth/depth_preview.h"
#include "render/depth/depth_presenter.h"

class QLabel;

namespace seamline {

/// The depth view's picture, with zoom, pan, orbit and the readout. Depth is measured while it can be seen.
class DepthCanvas : public QOpenGLWidget {
  Q_OBJECT

 public:
  /// `depth` must outlive it.
  explicit DepthCanvas(DepthPreview& depth, QWidget* parent = nullptr);
  ~DepthCanvas() override;

  /// A rig shows its distance in the modes that need a pair.
  void set_mode(DepthMode mode);
  void set_picture_share(double share);
  /// About the middle. Without a factor, it resets the view.
  void zoom(std::optional<double> factor);
  [[nodiscard]] const DepthCamera& camera() const { return camera_; }

 signals:
  /// What is under the cursor.
  void sampled(const std::optional<seamline::DepthSample>& sample);
  /// A new picture is drawn; emitted at the end of paintGL(), with the context current.
  void picture_drawn();

 protected:
  void initializeGL() override;
  void paintGL() override;
  bool event(QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  /// With the context current. A failure takes the picture's place until the next picture.
  void use_gl(const std::function<void()>& work);
  void start();
  void stop();
  void close_gl();
  void take();
  void show_message(const QString& text, bool failed);
  void view_changed();
  void read_out();
  [[nodiscard]] std::optional<DepthSample> sample_at(glm::dvec2 point);
  [[nodiscard]] bool steer(QKeyEvent& key);

  DepthPreview& depth_;
  DepthMode mode_ = DepthMode::distance;
  DepthCamera camera_;
  DepthLook look_;
  std::optional<DepthPresenter> presenter_;
  std::optional<DepthTextures> textures_;  ///< While it can be seen.
  QMetaObject::Connection context_watch_;
  bool undrawn_ = false;
  std::optional<glm::dvec2> hover_, dragged_from_;
  QTimer readout_timer_;
  QLabel* readout_;
  QLabel* message_;
};

}  // namespace seamline
