#include "render/opengl.h"

#include <QFile>

#include "compute/core/error.h"

namespace seamline {

std::string shader_text(const QString& name) {
  QFile file(":/render/" + name);
  if (!file.open(QIODevice::ReadOnly)) throw Error("the shader {} is missing", name.toStdString());
  return file.readAll().toStdString();
}

void require_opengl() {
  const QOpenGLContext& context = *QOpenGLContext::currentContext();
  if (context.isOpenGLES() || context.format().version() < std::pair(3, 3) ||
      !context.hasExtension("GL_ARB_texture_storage")) {
    throw Error("the preview needs OpenGL 3.3; update the graphics driver, or set LIBGL_ALWAYS_SOFTWARE=1");
  }
}

bool draws_in_software() {
  const QByteArray renderer(reinterpret_cast<const char*>(gl().glGetString(GL_RENDERER)));
  return renderer.contains("llvmpipe") || renderer.contains("softpipe");
}

std::unique_ptr<QOpenGLShaderProgram> link_shaders(const QString& name, const std::string& definitions) {
  const auto source = [&](const char* suffix) {
    return "#version 330 core\n" + definitions + shader_text(name + suffix);
  };
  auto program = std::make_unique<QOpenGLShaderProgram>();
  if (!program->addShaderFromSourceCode(QOpenGLShader::Vertex, source(".vert").c_str()) ||
      !program->addShaderFromSourceCode(QOpenGLShader::Fragment, source(".frag").c_str()) ||
      !program->link()) {
    throw Error("OpenGL refused a shader: {}", program->log().toStdString());
  }
  return program;
}

}  // namespace seamline
