// What a view needs stitched, and where the result lies in it.
#pragma once

#include "app/preview/picture.h"
#include "render/view_camera.h"

namespace seamline {

/// `pixel_ratio` is the screen's pixels per pixel of the view. `filters` is Presenter::filters().
[[nodiscard]] ViewRequest request_for(const ViewCamera& view, double pixel_ratio, bool filters);

/// From the view's rays to the homogeneous texture coordinates of the window made for `request`, which may
/// be an earlier view's. Nothing if that window has no place in this view.
[[nodiscard]] std::optional<glm::dmat3> window_from_ray(const ViewRequest& request, const ViewCamera& view);

}  // namespace seamline
