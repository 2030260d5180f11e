#pragma once

#include <QTimer>
#include <functional>
#include <glm/vec2.hpp>

namespace seamline {

struct Aim;
class Preview;
class Viewport;

/// Turns drags and the wheel in the reframe view into edits of the virtual camera at the playhead, which it
/// asks for through the viewport's signals. A drag, or a run of the wheel, is one undo step.
class Steering {
 public:
  Steering(Viewport& viewport, const Preview& preview);

  /// The picture follows the pointer: across and up, or with `rolls` about its middle. finish() ends it.
  void drag(glm::dvec2 from, glm::dvec2 to, bool rolls);
  void zoom(double factor);
  void look_at(double yaw_degrees, double pitch_degrees);
  void reset();
  void finish();

  [[nodiscard]] static QString hint();

 private:
  void steer(const QString& step, const std::function<void(Aim&)>& change);

  Viewport& viewport_;
  const Preview& preview_;
  bool begun_ = false;
  bool dragging_ = false;
  QTimer wheel_rest_;
};

}  // namespace seamline
