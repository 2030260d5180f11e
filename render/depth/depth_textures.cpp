#include "render/depth/depth_textures.h"

namespace seamline {
namespace {

constexpr std::array<Image DepthMap::*, kDepthLayerCount> kImages{
    &DepthMap::left, &DepthMap::right, &DepthMap::disparity, &DepthMap::distance, &DepthMap::confidence};

}  // namespace

DepthSender::DepthSender(const std::shared_ptr<Device>& device, std::shared_ptr<TextureRing> ring)
    : ring_(std::move(ring)), queue_(device->make_queue()) {
  for (std::size_t i = 0; i < kDepthLayerCount; ++i) downloads_.emplace_back(device, Memory::host);
}

std::uint64_t DepthSender::send(DepthMap& map, const std::stop_token& stop) {
  if (ring_) {
    std::vector<ImageView> images;
    TextureRing::Shapes shapes;
    for (const auto layer : kImages) {
      const Image& image = map.*layer;
      if (!image) continue;
      images.push_back(image.view());
      shapes.push_back({Texture::Kind::flat, image.size(), image.format().pixels});
    }
    const std::uint64_t ticket = ring_->fill(shapes, *queue_, stop, [&](const TextureRing::Textures& free) {
      for (std::size_t i = 0; i < images.size(); ++i) free[i].copy_from(*queue_, images[i]);
    });
    if (ticket != 0) return ticket;
  }
  for (std::size_t i = 0; i < kDepthLayerCount; ++i) {
    Image& image = map.*kImages.at(i);
    if (!image || !image.on_gpu()) continue;
    const Image copy = downloads_[i].acquire(image.format());
    queue_->copy(image.view(), copy.view());
    queue_->wait();
    image = copy;
  }
  return 0;
}

DepthTextures::DepthTextures(const std::shared_ptr<Device>& device, std::function<void()> wake)
    : ring_(SharedTexture::is_possible(*device) ? std::make_shared<TextureRing>(*device, std::move(wake))
                                                : nullptr),
      sender_(std::make_shared<DepthSender>(device, ring_)) {}

DepthTextures::~DepthTextures() {
  if (ring_) ring_->close();
}

void DepthTextures::serve() {
  if (ring_) ring_->serve();
}

void DepthTextures::take(const DepthMap& map, std::uint64_t ticket) {
  // So that a failure leaves nothing half made on show.
  map_ = {};
  shared_ = {};
  if (ticket != 0) {
    const TextureRing::Textures* textures = ring_->show(ticket);
    if (textures == nullptr) return;
    auto next = textures->begin();
    for (std::size_t i = 0; i < kDepthLayerCount; ++i) {
      if (map.*kImages.at(i)) shared_.at(i) = &(next++)->texture();
    }
  }
  map_ = map;
}

const Texture* DepthTextures::texture(DepthLayer layer) {
  const auto index = static_cast<std::size_t>(layer);
  const Image& image = map_.*kImages.at(index);
  if (!image || shared_.at(index) != nullptr) return shared_.at(index);
  Upload& upload = uploads_.at(index);
  if (upload.serial != image.serial()) upload.texture.upload(image.view());
  upload.serial = image.serial();
  return &upload.texture;
}

}  // namespace seamline
