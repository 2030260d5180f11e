#pragma once

#include <QOffscreenSurface>
#include <QOpenGLContext>

namespace seamline::test {

/// OpenGL as the studio asks for it, without a window.
class OffscreenContext {
 public:
  [[nodiscard]] bool make_current() {
    QSurfaceFormat format;
    format.setVersion(3, 3);
    format.setProfile(QSurfaceFormat::CoreProfile);
    surface_.setFormat(format);
    surface_.create();
    context_.setFormat(format);
    return context_.create() && context_.makeCurrent(&surface_);
  }

 private:
  QOffscreenSurface surface_;
  QOpenGLContext context_;
};

}  // namespace seamline::test
