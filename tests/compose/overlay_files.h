// Pictures and LUTs for overlays' tests and benchmark.
#pragma once

#include <fstream>
#include <functional>
#include <glm/glm.hpp>

#include "compute/core/error.h"
#include "compute/media/write/writer.h"

namespace seamline::test {

/// A 16-bit PNG of straight RGBA, from 0 to 1. Returns its path.
inline std::filesystem::path write_png(const std::filesystem::path& file, Size size,
                                       const std::function<glm::vec4(int, int)>& colour) {
  const auto cpu = Device::open(DeviceChoice::cpu);
  const auto writer = Writer::open(cpu, {.path = file,
                                         .overwrite = Overwrite::allow,
                                         .size = size,
                                         .settings = {.pixels = PixelFormat::rgba64},
                                         .fastest = true});
  const Image image = Image::allocate(cpu, writer->format());
  for (int y = 0; y < size.height; ++y) {
    auto* row = reinterpret_cast<glm::u16vec4*>(image.view().row(0, y));
    for (int x = 0; x < size.width; ++x) row[x] = glm::round(colour(x, y) * 65535.0F);
  }
  writer->write(image);
  writer->finish();
  return file;
}

inline std::filesystem::path write_png(const std::filesystem::path& file, glm::vec4 colour,
                                       Size size = {16, 16}) {
  return write_png(file, size, [&](int, int) { return colour; });
}

inline std::filesystem::path write_cube(const std::filesystem::path& file, int size,
                                        const std::function<glm::vec3(glm::vec3)>& look) {
  std::ofstream out(file);
  out << fmt::format("TITLE \"A look\"\nLUT_3D_SIZE {}\n", size);
  for (int i = 0; i < size * size * size; ++i) {
    const glm::vec3 rgb = look(glm::vec3(glm::ivec3(i % size, i / size % size, i / size / size)) /
                               static_cast<float>(size - 1));
    out << fmt::format("{:.6f} {:.6f} {:.6f}\n", rgb.r, rgb.g, rgb.b);
  }
  return file;
}

/// A look that a cube of any size holds exactly.
inline glm::vec3 swapped_and_lifted(glm::vec3 rgb) {
  return glm::vec3(rgb.b, rgb.r, rgb.g) * 0.8F + 0.1F;
}

}  // namespace seamline::test
