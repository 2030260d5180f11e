#include "render/opengl.h"

#include <QFile>

#include "compute/core/error.h"

namespace seamline {
namespace {

QByteArray shader_source(const QString& name, const std::string& definitions) {
  QFile file(":/render/" + name);
  if (!file.open(QIODevice::ReadOnly)) throw Error("the shader {} is missing", name.toStdString());
  return "#version 330 core\n" + QByteArray::fromStdString(definitions) + file.readAll();
}

}  // namespace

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
  auto program = std::make_unique<QOpenGLShaderProgram>();
  if (!program->addShaderFromSourceCode(QOpenGLShader::Vertex, shader_source(name + ".vert", definitions)) ||
      !program->addShaderFromSourceCode(QOpenGLShader::Fragment,
                                        shader_source(name + ".frag", definitions)) ||
      !program->link()) {
    throw Error("OpenGL refused a shader: {}", program->log().toStdString());
  }
  return program;
}

}  // namespace seamline
