#pragma once

#include <QColor>

#include "render/depth/depth_camera.h"
#include "render/depth/depth_textures.h"

class QOpenGLFramebufferObject;
class QOpenGLShaderProgram;

namespace seamline {

/// In the view of invalid pixels.
inline constexpr QColor kUnsureColour{0xf0, 0xb4, 0x4c};
inline constexpr QColor kRejectedColour{0xe8, 0x3f, 0x8c};

struct DepthLook {
  double picture_share = 0;     ///< From 0 to 1, in the modes that blend.
  double least_confidence = 0;  ///< That a pair was matched with.
  /// For the pair: a point of the scene, as a place in the left picture and in the right.
  std::array<std::optional<glm::dvec2>, 2> marks;
  QColor background;
};

/// Draws depth with OpenGL 3.3. It belongs to the context that is current when it is made, and that must be
/// current for every call and for its destruction. Failures throw Error.
class DepthPresenter {
 public:
  DepthPresenter();
  DepthPresenter(const DepthPresenter&) = delete;
  DepthPresenter& operator=(const DepthPresenter&) = delete;
  ~DepthPresenter();

  /// Fills the bound framebuffer, which has `pixel_ratio` pixels for each of the camera's. The map must have
  /// its pictures, and be of a pair if the mode needs one.
  void draw(const DepthCamera& camera, double pixel_ratio, DepthTextures& textures, const DepthLook& look);
  /// The point of the cloud that was last drawn at, or right beside, a point of the screen.
  [[nodiscard]] std::optional<glm::dvec3> cloud_at(const DepthCamera& camera, glm::dvec2 point);

 private:
  QOpenGLShaderProgram& use_program(DepthMode mode, DepthTextures& textures, const DepthLook& look);
  void draw_flat(const DepthCamera& camera, DepthTextures& textures, const DepthLook& look);
  void draw_cloud(const DepthCamera& camera, DepthTextures& textures, const DepthLook& look);

  bool software_ = false;
  double pixel_ratio_ = 1;
  unsigned vertex_array_ = 0;
  Texture colours_{Texture::Kind::flat};
  std::array<std::unique_ptr<QOpenGLShaderProgram>, 7> programs_;
  std::unique_ptr<QOpenGLFramebufferObject> cloud_;  ///< It keeps the depth that cloud_at() reads.
};

}  // namespace seamline
