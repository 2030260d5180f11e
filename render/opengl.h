// What all that draws with OpenGL shares. A context must be current.
#pragma once

#include <QOpenGLContext>
#include <QOpenGLExtraFunctions>
#include <QOpenGLShaderProgram>
#include <memory>
#include <string>

namespace seamline {

[[nodiscard]] inline QOpenGLExtraFunctions& gl() {
  return *QOpenGLContext::currentContext()->extraFunctions();
}

/// Throws Error if the context is too old.
void require_opengl();
[[nodiscard]] bool draws_in_software();

/// The text of a file under render/.
[[nodiscard]] std::string shader_text(const QString& name);
/// Links render/NAME.vert and render/NAME.frag, each after `definitions`. Throws Error if the driver refuses.
[[nodiscard]] std::unique_ptr<QOpenGLShaderProgram> link_shaders(const QString& name,
                                                                 const std::string& definitions);

}  // namespace seamline
