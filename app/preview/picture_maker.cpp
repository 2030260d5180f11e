#include "app/preview/picture_maker.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "compute/core/clock.h"
#include "compute/core/geometry.h"

namespace seamline {
namespace {

double footage_pixels_per_radian(const Project& project) {
  return detail_size(project, Output{}).width / (2 * kernels::kPi);
}

bool is_deep(std::span<const Image> frames) {
  return std::ranges::any_of(
      frames, [](const Image& frame) { return frame && describe(frame.format().pixels).bits > 8; });
}

bool needs_tint(const Inspection& inspection, const Project& project) {
  if (inspection.is_plain()) return false;
  return std::ranges::any_of(project.cameras, [&](const Camera& camera) {
    const bool painted = !camera.strokes.empty() || !camera.bitmaps.empty();
    return inspection.view != MaskView::picture || painted;
  });
}

void turn_window(Picture& picture) {
  std::optional<Window>& window = picture.request.window;
  if (!window || !picture.request.reframed) return;
  const Orientation& view = picture.project->reframe.view;
  window->yaw_degrees = view.yaw_degrees.at(picture.time);
  window->pitch_degrees = view.pitch_degrees.at(picture.time);
  window->roll_degrees = view.roll_degrees.at(picture.time);
}

}  // namespace

PictureMaker::PictureMaker(const std::shared_ptr<Device>& device)
    : device_(device), cube_line_(device), window_line_(device), thumbnail_line_(device) {}

void PictureMaker::forget() {
  cube_ = {};
  tint_.reset();
  window_.frames.clear();
  canvas_refused_ = false;
}

const std::shared_ptr<const Project>& PictureMaker::sphere_of(const std::shared_ptr<const Project>& next) {
  const bool captions = std::ranges::count(next->overlays, OverlayKind::caption, &Overlay::kind) > 0;
  if (sphere_ && !captions && sphere_->reframe != next->reframe) {
    Project steered = *sphere_;
    steered.reframe = next->reframe;
    if (steered == *next) return sphere_;
  }
  return sphere_ = next;
}

bool PictureMaker::wants_cube(const Picture& picture, const Cube& next, const Detail& detail,
                              bool interop) const {
  if (!picture.request.sheet.empty()) return false;
  if (cube_.ingredients == next.ingredients) {
    if (picture.settled) return cube_.face_size != next.face_size || cube_.sampling != next.sampling;
    return cube_.face_size < next.face_size || cube_.face_size > detail.ideal_face_size;
  }
  // Under a window the cube shows only at the edges of a view that is turning, so a slow path skips it.
  const bool hidden = detail.window != Size{} && cube_.face_size != 0 && picture.request == last_request_;
  return picture.settled || interop || !hidden;
}

bool PictureMaker::stitch_cube(Picture& picture, const Project& project, std::span<const Image> frames,
                               const Cube& cube, PixelFormat pixels, CubeCanvas* canvas,
                               const std::stop_token& stop) {
  if (canvas == nullptr) {
    picture.faces =
        cube_line_.stitch(project, cube_output(cube.face_size, cube.sampling), picture.time, frames, pixels);
    return true;
  }
  Composer& composer = cube_line_.composer();
  picture.ticket =
      canvas->fill(cube.face_size, pixels, composer.queue(), stop, [&](const CubeSurfaces& faces) {
        composer.stitch(project, cube.sampling, picture.time, frames, faces);
      });
  return picture.ticket != 0;
}

bool PictureMaker::make(Picture& picture, std::span<const Image> frames, CubeCanvas* canvas,
                        double budget_seconds, const std::stop_token& stop) {
  const auto began = std::chrono::steady_clock::now();
  turn_window(picture);
  const ViewRequest& request = picture.request;
  for (StitchLine* line : {&cube_line_, &window_line_}) {
    line->composer().set_frame(request.reframed ? picture.project->reframe : picture.project->output);
    line->stitcher().set_health(picture.health);
  }
  const Inspection& inspection = picture.inspection;
  const bool inspects = needs_tint(inspection, *picture.project);
  if (!inspects) tint_maker_.reset();
  const bool alone =
      inspection.view == MaskView::alone && inspection.camera < std::ssize(picture.project->cameras);
  const Project one_camera = alone ? camera_alone(*picture.project, inspection.camera) : Project();
  const Project& project = alone ? one_camera : *picture.project;
  const bool sheet = !request.sheet.empty();
  Ingredients ingredients{sphere_of(picture.project), picture.time, alone ? inspection.camera : -1,
                          request.reframed && !project.overlays.empty()};
  for (const Image& frame : frames) ingredients.frames.emplace_back(frame.serial(), frame.format());
  ingredients.health = picture.health;
  // Dragging a crop changes no source.
  if (sheet && !inspects && !tint_ && !picture.settled && request == last_request_ &&
      ingredients.frames == window_.frames) {
    return false;
  }

  const bool interop = canvas != nullptr && !canvas_refused_;
  const Detail detail =
      choose_detail(request, {footage_pixels_per_radian(project), interop, picture.settled, pace_.scale()});
  const PixelFormat pixels =
      is_deep(frames) && (interop || picture.settled) ? PixelFormat::rgba64 : PixelFormat::rgba;
  const Sampling sampling = picture.settled ? Sampling::bicubic : Sampling::bilinear;

  const Cube cube{ingredients, detail.face_size,
                  interop || detail.window == Size{} ? sampling : Sampling::bilinear};
  const bool new_cube = wants_cube(picture, cube, detail, interop);
  if (new_cube) {
    if (!stitch_cube(picture, project, frames, cube, pixels, interop ? canvas : nullptr, stop)) {
      // Uploaded faces are smaller, and may fit where those did not.
      canvas_refused_ = true;
      return make(picture, frames, canvas, budget_seconds, stop);
    }
    cube_ = cube;
  }

  // Looking around a paused picture needs no stitching while its cube is nearly sharp enough.
  const bool cube_serves =
      !sheet && cube_.ingredients == ingredients && 4 * cube_.face_size >= 3 * detail.ideal_face_size;
  if (detail.window != Size{} && (picture.settled || !cube_serves)) {
    const Output output = window_output(*request.window, detail.window, sampling);
    picture.window = sheet ? window_line_.stitch(sheet_project(*request.window, request.sheet, frames),
                                                 output, 0, frames, pixels)
                           : window_line_.stitch(project, output, picture.time, frames, pixels);
  }

  if (inspects && !tint_maker_) tint_maker_ = std::make_unique<TintMaker>(device_);
  if (inspects) picture.tint = tint_maker_->make(picture, frames, pace_.scale());
  const bool new_tint = std::exchange(tint_, picture.tint) != picture.tint;

  const bool stitched = new_cube || picture.window;
  if (stitched && !picture.settled) {
    pace_.record(seconds_since(began), budget_seconds);
  }
  last_request_ = request;
  const bool had_window =
      std::exchange(window_, picture.window ? ingredients : Ingredients{}).project != nullptr;
  return had_window || stitched || new_tint || picture.settled;
}

void PictureMaker::pre_roll(const Project& project, Rational time, std::span<const Image> frames,
                            bool first) {
  forget();
  for (StitchLine* line : {&cube_line_, &window_line_}) {
    if (first) line->stitcher().forget();
    line->stitcher().remember(project, time, frames, {});
    line->stitcher().queue().wait();
  }
}

void PictureMaker::advance() {
  for (StitchLine* line : {&cube_line_, &window_line_}) line->stitcher().advance();
}

Image PictureMaker::thumbnail(const Image& frame) {
  const Size whole = frame.size();
  const double scale =
      std::min(static_cast<double>(kThumbnailSide) / std::max(whole.width, whole.height), 1.0);
  const auto scaled = [&](int side) { return std::max(static_cast<int>(std::lround(side * scale)), 1); };
  const Window window{{scaled(whole.width), scaled(whole.height)}, 4 * kThumbnailSide};
  const Placement place{.width = 1.0 * window.size.width, .height = 1.0 * window.size.height};
  return thumbnail_line_.stitch(sheet_project(window, {&place, 1}, {&frame, 1}),
                                window_output(window, window.size, Sampling::bilinear), 0, {&frame, 1},
                                PixelFormat::rgba);
}

}  // namespace seamline
