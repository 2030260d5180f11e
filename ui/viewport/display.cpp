#include "ui/viewport/display.h"

#include "render/cube_ring.h"
#include "ui/viewport/view_request.h"

namespace seamline {
namespace {

Backdrop backdrop_of(const Texture* cube, const Texture& window, const ViewRequest& request,
                     const ViewCamera& view) {
  Backdrop backdrop{.cube = view.mode() == ViewMode::sources ? nullptr : cube};
  if (const auto matrix = window_from_ray(request, view)) {
    backdrop.window = &window;
    backdrop.window_from_ray = *matrix;
  }
  return backdrop;
}

}  // namespace

class Display::Canvas : public CubeCanvas, public CubeRing {
 public:
  using CubeRing::CubeRing;

  std::uint64_t fill(int face_size, PixelFormat pixels, Queue& queue, const std::stop_token& stop,
                     const std::function<void(const CubeSurfaces&)>& write) override {
    return CubeRing::fill(face_size, pixels, queue, stop, write);
  }
};

Display::Display(Device& device, std::function<void()> wake) {
  if (SharedTexture::is_possible(device)) canvas_ = std::make_shared<Canvas>(device, std::move(wake));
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
  const Tint uploaded = tint_ ? *tint_ : Tint();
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
  if (const auto& tint = picture.tint) {
    if (tint->faces && tint->faces.serial() != uploaded.faces.serial()) tint_cube_.upload(tint->faces.view());
    if (tint->window && tint->window.serial() != uploaded.window.serial())
      tint_window_.upload(tint->window.view());
    tint_ = tint;
  }
}

void Display::clear() {
  cube_ = nullptr;
  window_request_ = {};
  tint_.reset();
}

Scene Display::scene_for(const ViewCamera& view) const {
  return {.picture = backdrop_of(cube_, window_, window_request_, view)};
}

void Display::draw(const ViewCamera& view, double pixel_ratio, bool show_clipping, const QColor& background) {
  Scene scene = scene_for(view);
  if (tint_) {
    scene.tint = backdrop_of(tint_->faces ? &tint_cube_ : nullptr, tint_window_,
                             tint_->window ? tint_->request : ViewRequest(), view);
  }
  scene.show_clipping = show_clipping;
  scene.background = background;
  presenter_.draw(view, pixel_ratio, scene);
}

std::optional<QColor> Display::colour_at(const ViewCamera& view, double pixel_ratio, glm::dvec2 point) {
  return presenter_.colour_at(view, pixel_ratio, scene_for(view), point);
}

}  // namespace seamline
