#pragma once

namespace seamline {

/// `reframe` shows the finished frame of the project's virtual camera.
enum class ViewMode { look_around, equirect, cube_cross, little_planet, reframe, sources };

}  // namespace seamline
