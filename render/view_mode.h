#pragma once

namespace seamline {

enum class ViewMode { look_around, equirect, cube_cross, little_planet, sources };

}  // namespace seamline
