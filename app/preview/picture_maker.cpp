#include "app/preview/picture_maker.h"

#include <algorithm>
#include <chrono>
#include <glm/trigonometric.hpp>
#include <utility>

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

Output output_of(const Window& window, Size size, Sampling sampling) {
  return {.size = size,
          .projection = Projection::rectilinear,
          .view = {window.yaw_degrees, window.pitch_degrees, 0.0},
          .fov_degrees = glm::degrees(2 * std::atan(window.size.width / 2.0 / window.focal_pixels)),
          .sampling = sampling};
}

/// Flat cameras that all look ahead are only scaled and shifted by a flat view. So the stitcher lays out
/// sources too, with its filtering and its colour handling.
Project sheet_project(const Window& window, std::span<const Placement> sheet, std::span<const Image> frames) {
  Project project{.sources = std::vector<Source>(frames.size()), .blend = Blend::hard};
  for (const Placement& place : sheet) {
    if (place.source >= std::ssize(frames) || !frames[place.source]) continue;
    const Size size = frames[place.source].size();
    const double across = size.width / place.width;
    const double down = size.height / place.height;
    project.cameras.push_back(
        {.source = place.source,
         .size = size,
         .lens = {.model = LensModel::rectilinear,
                  .focal_pixels = window.focal_pixels * across,
                  .aspect = down / across,
                  .shift_pixels = {((window.size.width - place.width) / 2 - place.left) * across,
                                   ((window.size.height - place.height) / 2 - place.top) * down}}});
  }
  return project;
}

}  // namespace

PictureMaker::Line::Line(const std::shared_ptr<Device>& device)
    : stitcher_(device), targets_(device), downloads_(device, Memory::host) {}

Image PictureMaker::Line::stitch(const Project& project, const Output& output, Rational time,
                                 std::span<const Image> frames, PixelFormat pixels) {
  const Image target = targets_.acquire({output.size, pixels});
  Image result = target.on_gpu() ? downloads_.acquire(target.format()) : target;
  stitcher_.stitch(project, output, time, frames, target);
  if (target.on_gpu()) stitcher_.queue().copy(target.view(), result.view());
  stitcher_.queue().wait();
  return result;
}

PictureMaker::PictureMaker(const std::shared_ptr<Device>& device)
    : cube_line_(device), window_line_(device), thumbnail_line_(device) {}

void PictureMaker::forget() {
  cube_ = {};
  window_.frames.clear();
  canvas_refused_ = false;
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

bool PictureMaker::stitch_cube(Picture& picture, std::span<const Image> frames, const Cube& cube,
                               PixelFormat pixels, CubeCanvas* canvas, const std::stop_token& stop) {
  if (canvas == nullptr) {
    picture.faces = cube_line_.stitch(*picture.project, cube_output(cube.face_size, cube.sampling),
                                      picture.time, frames, pixels);
    return true;
  }
  Stitcher& stitcher = cube_line_.stitcher();
  picture.ticket =
      canvas->fill(cube.face_size, pixels, stitcher.queue(), stop, [&](const CubeSurfaces& faces) {
        stitcher.stitch(*picture.project, cube.sampling, picture.time, frames, faces);
      });
  return picture.ticket != 0;
}

bool PictureMaker::make(Picture& picture, std::span<const Image> frames, CubeCanvas* canvas,
                        double budget_seconds, const std::stop_token& stop) {
  const auto began = std::chrono::steady_clock::now();
  const Project& project = *picture.project;
  const ViewRequest& request = picture.request;
  const bool sheet = !request.sheet.empty();
  Ingredients ingredients{picture.project, picture.time};
  for (const Image& frame : frames) ingredients.frames.emplace_back(frame.serial(), frame.format());
  // Dragging a crop changes no source.
  if (sheet && !picture.settled && request == last_request_ && ingredients.frames == window_.frames) {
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
    if (!stitch_cube(picture, frames, cube, pixels, interop ? canvas : nullptr, stop)) {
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
    const Output output = output_of(*request.window, detail.window, sampling);
    picture.window = sheet ? window_line_.stitch(sheet_project(*request.window, request.sheet, frames),
                                                 output, 0, frames, pixels)
                           : window_line_.stitch(project, output, picture.time, frames, pixels);
  }

  const bool stitched = new_cube || picture.window;
  if (stitched && !picture.settled) {
    pace_.record(std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count(),
                 budget_seconds);
  }
  last_request_ = request;
  const bool had_window =
      std::exchange(window_, picture.window ? ingredients : Ingredients{}).project != nullptr;
  return had_window || stitched || picture.settled;
}

Image PictureMaker::thumbnail(const Image& frame) {
  const Size whole = frame.size();
  const double scale =
      std::min(static_cast<double>(kThumbnailSide) / std::max(whole.width, whole.height), 1.0);
  const auto scaled = [&](int side) { return std::max(static_cast<int>(std::lround(side * scale)), 1); };
  const Window window{{scaled(whole.width), scaled(whole.height)}, 4 * kThumbnailSide};
  const Placement place{.width = 1.0 * window.size.width, .height = 1.0 * window.size.height};
  return thumbnail_line_.stitch(sheet_project(window, {&place, 1}, {&frame, 1}),
                                output_of(window, window.size, Sampling::bilinear), 0, {&frame, 1},
                                PixelFormat::rgba);
}

}  // namespace seamline
