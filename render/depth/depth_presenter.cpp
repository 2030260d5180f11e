#include "render/depth/depth_presenter.h"

#include <QOpenGLFramebufferObject>
#include <QVector2D>
#include <QVector3D>
#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "compute/core/error.h"
#include "compute/stereo/depth_colours.h"
#include "render/opengl.h"

namespace seamline {
namespace {

/// Software takes the window's thread for each point.
constexpr double kMostPointsInSoftware = 70e3;
constexpr double kMostPoints = 2.2e6;
constexpr double kRowLineSpacing = 28;

QVector2D to_gl(glm::dvec2 value) {
  return {static_cast<float>(value.x), static_cast<float>(value.y)};
}

QVector3D to_gl(const QColor& colour) {
  return {colour.redF(), colour.greenF(), colour.blueF()};
}

void bind(QOpenGLShaderProgram& shader, const char* name, int unit, const Texture& texture) {
  gl().glActiveTexture(GL_TEXTURE0 + unit);
  texture.bind();
  shader.setUniformValue(name, unit);
}

/// Uploading binds a texture, so the unit is chosen first. A layer that the shader does not read is left
/// alone.
void bind(QOpenGLShaderProgram& shader, const char* name, int unit, DepthTextures& textures,
          DepthLayer layer) {
  if (shader.uniformLocation(name) < 0) return;
  gl().glActiveTexture(GL_TEXTURE0 + unit);
  bind(shader, name, unit, *textures.texture(layer));
}

void clear(const QColor& colour, GLbitfield buffers) {
  gl().glClearColor(colour.redF(), colour.greenF(), colour.blueF(), 1);
  gl().glClear(buffers);
}

}  // namespace

DepthPresenter::DepthPresenter() {
  require_opengl();
  software_ = draws_in_software();
  auto table = depth_colours();
  colours_.upload(ImageView::packed({{kDepthColourCount, 1}}, table.front().data()));
  gl().glGenVertexArrays(1, &vertex_array_);
}

DepthPresenter::~DepthPresenter() {
  gl().glDeleteVertexArrays(1, &vertex_array_);
}

QOpenGLShaderProgram& DepthPresenter::use_program(DepthMode mode, DepthTextures& textures,
                                                  const DepthLook& look) {
  using enum DepthMode;
  auto& program = programs_.at(static_cast<std::size_t>(mode));
  if (!program) {
    const std::string definitions = fmt::format(
        "#define INVERSE {:d}\n#define CONFIDENCE {:d}\n#define INVALID {:d}\n#define PAIR {:d}\n"
        "#define ANAGLYPH {:d}\n#define FILTERED {:d}\n",
        mode != disparity, mode == confidence, mode == invalid, mode == pair, mode == anaglyph, !software_);
    program = link_shaders(mode == cloud ? "depth/cloud" : "depth/map",
                           definitions + shader_text("depth/colours.glsl"));
  }
  QOpenGLShaderProgram& shader = *program;
  shader.bind();
  const DepthMap& map = textures.map();
  const bool of_disparity = mode == disparity || (mode == invalid && map.disparity);
  const DepthScale& scale = of_disparity ? map.disparity_scale : map.distance_scale;
  // A place in the colour map is linear in a disparity, and in the inverse of a distance.
  const float at_zero = scale.place_of(of_disparity ? 0 : kernels::kNoDistance);
  shader.setUniformValue("place_terms", at_zero, scale.place_of(1) - at_zero);
  shader.setUniformValue("picture_share", static_cast<float>(look.picture_share));
  bind(shader, "colours", 0, colours_);
  bind(shader, "values", 1, textures, of_disparity ? DepthLayer::disparity : DepthLayer::distance);
  bind(shader, "confidences", 2, textures, DepthLayer::confidence);
  bind(shader, "right", 3, textures, DepthLayer::right);
  bind(shader, "picture", 4, textures, DepthLayer::left);
  return shader;
}

void DepthPresenter::draw_flat(const DepthCamera& camera, DepthTextures& textures, const DepthLook& look) {
  const DepthMap& map = textures.map();
  QOpenGLShaderProgram& shader = use_program(camera.mode(), textures, look);
  // A rig's confidence does not say why a pixel is invalid.
  shader.setUniformValue("least_confidence", static_cast<float>(map.pair ? look.least_confidence : 0));
  shader.setUniformValue("unsure_colour", to_gl(kUnsureColour));
  shader.setUniformValue("rejected_colour", to_gl(kRejectedColour));
  // The middle of the scene lies on the screen, so that the eyes can fuse all of it.
  shader.setUniformValue("convergence",
                         map.disparity_scale.value_at(0.5F) / static_cast<float>(map.size().width));
  const Box picture = camera.picture();
  shader.setUniformValue("screen_size", to_gl(picture.size * pixel_ratio_));
  shader.setUniformValue("line_width", static_cast<float>(std::round(pixel_ratio_)));
  shader.setUniformValue("line_spacing", static_cast<float>(std::round(kRowLineSpacing * pixel_ratio_)));

  const std::vector<Box> panes = camera.panes();
  for (std::size_t side = 0; side < panes.size(); ++side) {
    const Box& pane = panes[side];
    const glm::ivec2 origin(glm::round(pane.origin * pixel_ratio_));
    const glm::ivec2 size(glm::round(pane.size * pixel_ratio_));
    gl().glViewport(origin.x, origin.y, size.x, size.y);
    if (side == 1) bind(shader, "picture", 4, textures, DepthLayer::right);
    shader.setUniformValue("origin", to_gl(picture.origin / pane.size));
    shader.setUniformValue("extent", to_gl(picture.size / pane.size));
    shader.setUniformValue("mark", to_gl(look.marks.at(side).value_or(glm::dvec2(-1))));
    gl().glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  }
}

void DepthPresenter::draw_cloud(const DepthCamera& camera, DepthTextures& textures, const DepthLook& look) {
  GLint target = 0;
  gl().glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &target);
  const glm::ivec2 screen(glm::round(camera.size() * pixel_ratio_));
  if (!cloud_ || cloud_->size() != QSize(screen.x, screen.y)) {
    cloud_ = std::make_unique<QOpenGLFramebufferObject>(screen.x, screen.y,
                                                        QOpenGLFramebufferObject::CombinedDepthStencil);
  }
  if (!cloud_->bind()) throw Error("OpenGL has no room for the point cloud; make the window smaller");

  const DepthMap& map = textures.map();
  const Size size = map.size();
  const double spacing = std::max(
      std::sqrt(1.0 * size.width * size.height / (software_ ? kMostPointsInSoftware : kMostPoints)), 1.0);
  const glm::ivec2 grid(glm::ceil(glm::dvec2(size.width, size.height) / spacing));
  const DepthCamera::Eye eye = camera.eye();
  const kernels::DepthView& view = map.view;
  QOpenGLShaderProgram& shader = use_program(DepthMode::cloud, textures, look);
  shader.setUniformValue("columns", grid.x);
  shader.setUniformValue("spacing", static_cast<float>(spacing));
  shader.setUniformValue("shape", static_cast<int>(view.shape));
  shader.setUniformValue("centre", view.centre.x, view.centre.y);
  shader.setUniformValue("focal", view.focal.x, view.focal.y);
  shader.setUniformValue("farthest", static_cast<float>(camera.cloud_reach()));
  gl().glUniform3fv(shader.uniformLocation("eye"), 1, glm::value_ptr(glm::vec3(eye.position)));
  gl().glUniformMatrix3fv(shader.uniformLocation("eye_from_map"), 1, GL_TRUE,
                          glm::value_ptr(glm::mat3(eye.rotation)));
  shader.setUniformValue("eye_focal", static_cast<float>(eye.focal * pixel_ratio_));
  shader.setUniformValue("eye_reach", static_cast<float>(eye.reach));
  shader.setUniformValue("screen_size", to_gl(screen));

  gl().glViewport(0, 0, screen.x, screen.y);
  clear(look.background, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  gl().glEnable(GL_DEPTH_TEST);
  gl().glEnable(GL_PROGRAM_POINT_SIZE);
  gl().glDrawArrays(GL_POINTS, 0, grid.x * grid.y);
  gl().glDisable(GL_DEPTH_TEST);
  gl().glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target);
  gl().glBlitFramebuffer(0, 0, screen.x, screen.y, 0, 0, screen.x, screen.y, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  gl().glBindFramebuffer(GL_FRAMEBUFFER, target);
}

void DepthPresenter::draw(const DepthCamera& camera, double pixel_ratio, DepthTextures& textures,
                          const DepthLook& look) {
  pixel_ratio_ = pixel_ratio;
  const bool cloud = textures.map().distance && camera.mode() == DepthMode::cloud;
  gl().glBindVertexArray(vertex_array_);
  if (cloud) {
    draw_cloud(camera, textures, look);
  } else {
    cloud_.reset();
    clear(look.background, GL_COLOR_BUFFER_BIT);
    if (textures.map().distance) draw_flat(camera, textures, look);
  }
  gl().glBindVertexArray(0);
  gl().glActiveTexture(GL_TEXTURE0);
}

std::optional<glm::dvec3> DepthPresenter::cloud_at(const DepthCamera& camera, glm::dvec2 point) {
  constexpr int kSide = 5;
  if (!cloud_ || std::min(cloud_->width(), cloud_->height()) < kSide || !cloud_->bind()) return std::nullopt;
  const glm::ivec2 screen(cloud_->width(), cloud_->height());
  const glm::ivec2 pixel(point.x * pixel_ratio_, screen.y - point.y * pixel_ratio_);
  const glm::ivec2 corner = glm::clamp(pixel - kSide / 2, glm::ivec2(0), screen - kSide);
  std::array<float, std::size_t{kSide} * kSide> depths{};
  gl().glReadPixels(corner.x, corner.y, kSide, kSide, GL_DEPTH_COMPONENT, GL_FLOAT, depths.data());
  cloud_->release();
  const auto nearest = static_cast<int>(std::ranges::min_element(depths) - depths.begin());
  if (depths.at(nearest) >= 1) return std::nullopt;
  const glm::dvec2 found = glm::dvec2(corner + glm::ivec2(nearest % kSide, nearest / kSide)) + 0.5;
  const DepthCamera::Eye eye = camera.eye();
  const glm::dvec2 slope = (found - glm::dvec2(screen) / 2.0) / (eye.focal * pixel_ratio_);
  return eye.position + eye.rotation * glm::dvec3(slope.x, -slope.y, 1) * (depths.at(nearest) * eye.reach);
}

}  // namespace seamline
