#include "ui/viewport/display.h"

#include "render/cube_ring.h"
#include "ui/viewport/view_request.h"

namespace seamline {

class Display::Canvas : public CubeCanvas, public CubeRing {
 public:
  using CubeRing::CubeRing;

  std::uint64_t fill(int face_size, PixelFormat pixels, Queue& queue, const std::stop_token& stop,
                     const std::function<void(const CubeSurfaces&)>& write) override {
    return CubeRing::fill(face_size, pixels, queue, stop, write);
  }
};

Display::Display(Device& device, std::function<void()> wake) {
  if (SharedCube::is_possible(device)) canvas_ = std::make_shared<Canvas>(device, std::move(wake));
}

Display::~Display() {
  if (canvas_) canvas_->close();
}

std::shared_ptr<CubeCanvas> Display::canvas() const {
  return canvas_;
}

void Display::serve() {
  if (canvas_) canvas_->serve();
}

void Display::take(const Picture& picture) {
  const Texture* cube = cube_;
  // So that a failure leaves nothing half made on show.
  clear();
  if (picture.faces) {
    uploaded_cube_.upload(picture.faces.view());
    cube = &uploaded_cube_;
  } else if (picture.ticket != 0 && canvas_) {
    if (const Texture* shared = canvas_->show(picture.ticket)) cube = shared;
  }
  cube_ = cube;
  if (picture.window) {
    window_.upload(picture.window.view());
    window_request_ = picture.request;
  }
}

void Display::clear() {
  cube_ = nullptr;
  window_request_ = {};
}

Scene Display::scene_for(const ViewCamera& view) const {
  Scene scene{.cube = view.mode() == ViewMode::sources ? nullptr : cube_};
  if (const auto matrix = window_from_ray(window_request_, view)) {
    scene.window = &window_;
    scene.window_from_ray = *matrix;
  }
  return scene;
}

void Display::draw(const ViewCamera& view, double pixel_ratio, bool show_clipping, const QColor& background) {
  Scene scene = scene_for(view);
  scene.show_clipping = show_clipping;
  scene.background = background;
  presenter_.draw(view, pixel_ratio, scene);
}

std::optional<QColor> Display::colour_at(const ViewCamera& view, double pixel_ratio, glm::dvec2 point) {
  return presenter_.colour_at(view, pixel_ratio, scene_for(view), point);
}

}  // namespace seamline
