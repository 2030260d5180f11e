// A depth map's way to OpenGL: in place through CUDA, or else by upload.
#pragma once

#include "compute/stereo/depth_map.h"
#include "render/texture_ring.h"

namespace seamline {

enum class DepthLayer { left, right, disparity, distance, confidence };
inline constexpr std::size_t kDepthLayerCount = 5;

/// The worker's end. It may outlive its DepthTextures.
class DepthSender {
 public:
  DepthSender(const std::shared_ptr<Device>& device, std::shared_ptr<TextureRing> ring);

  /// Copies the map's images into shared textures, and returns their ticket. If there are none to be had, it
  /// moves the images to the host instead, and returns 0. Throws Error, or Cancelled on a stop.
  [[nodiscard]] std::uint64_t send(DepthMap& map, const std::stop_token& stop);

 private:
  std::shared_ptr<TextureRing> ring_;
  std::unique_ptr<Queue> queue_;
  std::vector<ImagePool> downloads_;  ///< For each layer.
};

/// The last map as OpenGL holds it. It belongs to the context that is current when it is made, and that must
/// be current for every call and for its destruction. Failures throw Error.
class DepthTextures {
 public:
  /// `wake` is called on the worker, and must lead to serve() without waiting for it.
  DepthTextures(const std::shared_ptr<Device>& device, std::function<void()> wake);
  DepthTextures(const DepthTextures&) = delete;
  DepthTextures& operator=(const DepthTextures&) = delete;
  ~DepthTextures();

  [[nodiscard]] const std::shared_ptr<DepthSender>& sender() const { return sender_; }
  void serve();

  /// Takes what send() left and returned. Every ticket must come here, in order.
  void take(const DepthMap& map, std::uint64_t ticket);
  /// Without images until there is one.
  [[nodiscard]] const DepthMap& map() const { return map_; }
  /// Null if the map lacks the layer. A layer on the host is uploaded only once it is asked for.
  [[nodiscard]] const Texture* texture(DepthLayer layer);

 private:
  struct Upload {
    Texture texture{Texture::Kind::flat};
    std::uint64_t serial = 0;
  };

  std::shared_ptr<TextureRing> ring_;  ///< Null unless OpenGL runs on the device.
  std::shared_ptr<DepthSender> sender_;
  DepthMap map_;
  std::array<const Texture*, kDepthLayerCount> shared_{};
  std::array<Upload, kDepthLayerCount> uploads_;
};

}  // namespace seamline
