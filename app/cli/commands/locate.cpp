// `seamline locate`.
#include <cmath>
#include <iostream>
#include <sstream>

#include "app/cli/commands/commands.h"
#include "app/cli/values.h"
#include "compute/core/geometry.h"

namespace seamline::cli {
namespace {

/// The project's output if that is equirectangular, and otherwise the whole sphere.
Output panorama_of(const Project& project, std::optional<Size> size) {
  Output output = project.output;
  if (output.projection != Projection::equirect) {
    output = {};
    output.size = detail_size(project, output);
  }
  output.size = size.value_or(output.size);
  return output;
}

/// Nothing for an empty line.
std::optional<Point> read_point(std::string line, std::int64_t number) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (number == 1 && line.starts_with(kByteOrderMark)) line.erase(0, kByteOrderMark.size());
  std::istringstream words(line);
  std::string first;
  std::string second;
  std::string third;
  if (!(words >> first)) return std::nullopt;
  words >> second >> third;
  const auto x = parse_number(first);
  const auto y = parse_number(second);
  if (!x || !y || !third.empty()) {
    throw Error("standard input, line {}: expected two numbers, as in \"12.5 300\"", number);
  }
  return Point{*x, *y};
}

}  // namespace

void run_locate(const Arguments& arguments, Console& console) {
  const Project project = open_named_project(arguments, console);
  if (arguments.camera >= std::ssize(project.cameras)) {
    throw UsageError("{}: there is no camera {}; it has {}, counted from 0", arguments.files.front().string(),
                     arguments.camera, project.cameras.size());
  }
  const auto camera = camera_geometry(project, arguments.camera, 0);
  const auto view = view_geometry(project, panorama_of(project, arguments.size), 0);
  const auto locate = [&](Point from) -> std::optional<Point> {
    if (!std::isfinite(from.x + from.y)) return std::nullopt;
    if (!arguments.reverse) {
      const auto direction = unproject(camera, from);
      return direction ? std::optional(equirect_pixel(view, *direction)) : std::nullopt;
    }
    Vector direction;
    Point pixel;
    const bool seen = view_direction(view, from, direction) && kernels::project(camera, direction, pixel);
    return seen ? std::optional(pixel) : std::nullopt;
  };

  Report::List points;
  std::int64_t number = 0;
  for (std::string line; std::getline(std::cin, line);) {
    const std::optional<Point> from = read_point(line, ++number);
    if (!from) continue;
    const std::optional<Point> to = locate(*from);
    if (arguments.json) {
      points.push_back(to ? Report(Report::List{to->x, to->y}) : Report());
    } else {
      print(to ? fmt::format("{:.6f} {:.6f}\n", to->x, to->y) : "nan nan\n");
    }
  }
  conclude(arguments, console, {{"points", std::move(points)}}, "");
}

}  // namespace seamline::cli
