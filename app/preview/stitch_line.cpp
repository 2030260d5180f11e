#include "app/preview/stitch_line.h"

#include <glm/trigonometric.hpp>

namespace seamline {

StitchLine::StitchLine(const std::shared_ptr<Device>& device)
    : composer_(device, ComposeUse::watch), targets_(device), downloads_(device, Memory::host) {}

Image StitchLine::stitch(const Project& project, const Output& output, Rational time,
                         std::span<const Image> frames, PixelFormat pixels) {
  const Image target = targets_.acquire({output.size, pixels});
  Image result = target.on_gpu() ? downloads_.acquire(target.format()) : target;
  composer_.stitch(project, output, time, frames, target);
  if (target.on_gpu()) composer_.queue().copy(target.view(), result.view());
  composer_.queue().wait();
  return result;
}

Output window_output(const Window& window, Size size, Sampling sampling) {
  return {.size = size,
          .projection = Projection::rectilinear,
          .view = {window.yaw_degrees, window.pitch_degrees, window.roll_degrees},
          .fov_degrees = glm::degrees(2 * std::atan(window.size.width / 2.0 / window.focal_pixels)),
          .sampling = sampling};
}

Project sheet_project(const Window& window, std::span<const Placement> sheet, std::span<const Image> frames) {
  // Flat cameras that all look ahead are only scaled and shifted by a flat view. So the stitcher lays out
  // sources too, with its filtering and its colour handling.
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

Project camera_alone(const Project& project, int camera) {
  Project alone{.sources = project.sources,
                .cameras = {project.cameras[camera]},
                .horizon = project.horizon,
                .stitch_distance_metres = project.stitch_distance_metres,
                .blend = Blend::hard,
                .stabilisation = project.stabilisation};
  Camera& bare = alone.cameras.front();
  bare.enabled = true;
  bare.masks.clear();
  bare.bitmaps.clear();
  bare.strokes.clear();
  return alone;
}

}  // namespace seamline
