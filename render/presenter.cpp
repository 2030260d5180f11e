#include "render/presenter.h"

#include <QOpenGLFramebufferObject>
#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "compute/core/error.h"
#include "render/opengl.h"
#include "render/texture.h"

namespace seamline {
namespace {

/// The window is convex, so it covers the triangles if it covers their corners.
bool covers(const glm::dmat3& window_from_ray, const ViewMesh& mesh) {
  return std::ranges::all_of(mesh.vertices, [&](const ViewMesh::Vertex& vertex) {
    const glm::dvec3 place = window_from_ray * glm::dvec3(vertex.ray);
    const glm::dvec2 off_centre = glm::abs(glm::dvec2(place) - place.z / 2);
    return std::max(off_centre.x, off_centre.y) < 0.501 * place.z;
  });
}

}  // namespace

Presenter::Presenter() {
  require_opengl();
  filters_ = !draws_in_software();

  gl().glGenVertexArrays(1, &vertex_array_);
  gl().glGenBuffers(2, buffers_.data());
  gl().glBindVertexArray(vertex_array_);
  gl().glBindBuffer(GL_ARRAY_BUFFER, buffers_[0]);
  gl().glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers_[1]);
  using Vertex = ViewMesh::Vertex;
  gl().glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, sizeof(Vertex), nullptr);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer.
  const auto* ray_offset = reinterpret_cast<const void*>(offsetof(Vertex, ray));
  gl().glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, sizeof(Vertex), ray_offset);
  gl().glEnableVertexAttribArray(0);
  gl().glEnableVertexAttribArray(1);
  gl().glBindVertexArray(0);
}

Presenter::~Presenter() {
  gl().glDeleteBuffers(2, buffers_.data());
  gl().glDeleteVertexArrays(1, &vertex_array_);
}

QOpenGLShaderProgram& Presenter::program(Layer layer, Finish finish) {
  auto& program = programs_.at(3 * static_cast<std::size_t>(layer) + static_cast<std::size_t>(finish));
  if (!program) {
    const std::string definitions = fmt::format(
        "#define CUBE {:d}\n#define PARTIAL {:d}\n#define FILTERED {:d}\n#define CLIPPING {:d}\n"
        "#define TINT {:d}\n",
        layer == Layer::cube, layer == Layer::window_part, filters_, finish == Finish::clipping,
        finish == Finish::tint);
    program = link_shaders("view", definitions);
  }
  return *program;
}

void Presenter::draw_layer(Layer layer, const Backdrop& backdrop, Finish finish) {
  const bool cube = layer == Layer::cube;
  // OpenGL's cubemap has y up, and the engine y down.
  const glm::mat3 picture_from_ray =
      cube ? glm::mat3(1, 0, 0, 0, -1, 0, 0, 0, 1) : glm::mat3(backdrop.window_from_ray);
  QOpenGLShaderProgram& shader = program(layer, finish);
  shader.bind();
  gl().glUniformMatrix3fv(shader.uniformLocation("picture_from_ray"), 1, GL_FALSE,
                          glm::value_ptr(picture_from_ray));
  shader.setUniformValue("stripe_pixels", static_cast<float>(8 * pixel_ratio_));
  (cube ? backdrop.cube : backdrop.window)->bind();
  gl().glDrawElements(GL_TRIANGLES, static_cast<int>(mesh_.indices.size()), GL_UNSIGNED_INT, nullptr);
}

void Presenter::draw_backdrop(const Backdrop& backdrop, Finish finish) {
  if (backdrop.window != nullptr && covers(backdrop.window_from_ray, mesh_)) {
    return draw_layer(Layer::window, backdrop, finish);
  }
  if (backdrop.cube != nullptr) draw_layer(Layer::cube, backdrop, finish);
  // Where a tint's window lay over its cube, it would count twice.
  if (backdrop.window != nullptr && (finish != Finish::tint || backdrop.cube == nullptr)) {
    draw_layer(Layer::window_part, backdrop, finish);
  }
}

void Presenter::draw(const ViewCamera& view, double pixel_ratio, const Scene& scene) {
  const QColor& background = scene.background;
  gl().glClearColor(background.redF(), background.greenF(), background.blueF(), background.alphaF());
  gl().glClear(GL_COLOR_BUFFER_BIT);
  gl().glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
  gl().glActiveTexture(GL_TEXTURE0);
  gl().glBindVertexArray(vertex_array_);
  if (meshed_view_ != view || pixel_ratio_ != pixel_ratio) {
    meshed_view_ = view;
    pixel_ratio_ = pixel_ratio;
    mesh_ = mesh_of(view, pixel_ratio);
    const auto store = [](GLenum target, const auto& values) {
      const auto bytes = std::as_bytes(std::span(values));
      gl().glBufferData(target, static_cast<GLsizeiptr>(bytes.size()), bytes.data(), GL_DYNAMIC_DRAW);
    };
    gl().glBindBuffer(GL_ARRAY_BUFFER, buffers_[0]);
    store(GL_ARRAY_BUFFER, mesh_.vertices);
    store(GL_ELEMENT_ARRAY_BUFFER, mesh_.indices);
  }

  draw_backdrop(scene.picture, scene.show_clipping ? Finish::clipping : Finish::plain);
  if (scene.tint.cube != nullptr || scene.tint.window != nullptr) {
    gl().glEnable(GL_BLEND);
    gl().glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    draw_backdrop(scene.tint, Finish::tint);
    gl().glDisable(GL_BLEND);
  }
  gl().glBindVertexArray(0);
}

std::optional<QColor> Presenter::colour_at(const ViewCamera& view, double pixel_ratio, Scene scene,
                                           glm::dvec2 point) {
  if (!probe_) probe_ = std::make_unique<QOpenGLFramebufferObject>(1, 1);
  if (!probe_->bind()) return std::nullopt;
  const glm::ivec2 size(glm::round(view.size() * pixel_ratio));
  const glm::ivec2 pixel(glm::floor(point * pixel_ratio));
  gl().glViewport(-pixel.x, pixel.y + 1 - size.y, size.x, size.y);
  scene.background = Qt::transparent;
  draw(view, pixel_ratio, scene);
  std::array<std::uint8_t, 4> rgba{};
  gl().glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, rgba.data());
  probe_->release();
  if (rgba[3] == 0) return std::nullopt;
  return QColor(rgba[0], rgba[1], rgba[2]);
}

}  // namespace seamline
