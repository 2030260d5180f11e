#include "compute/demo/mesh.h"

#include "compute/demo/courtyard.h"

namespace seamline::demo {
namespace {

struct Grid {
  int columns, rows;  ///< Of cells.
  std::vector<Vertex> vertices;

  Vertex& at(int column, int row) { return vertices[row * (columns + 1) + column]; }
};

void smooth_normals(Grid& grid) {
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column) {
      const std::array cell{&grid.at(column, row), &grid.at(column + 1, row), &grid.at(column + 1, row + 1),
                            &grid.at(column, row + 1)};
      const vec3 area = cross(cell[2]->position - cell[0]->position, cell[3]->position - cell[1]->position);
      if (length(area) < 1e-9F) continue;
      for (Vertex* corner : cell) corner->normal += normalize(area);
    }
  }
  for (int row = 0; row <= grid.rows; ++row) {
    Vertex& first = grid.at(0, row);
    Vertex& last = grid.at(grid.columns, row);
    if (distance(first.position, last.position) < 1e-4F) first.normal = last.normal += first.normal;
  }
  for (Vertex& vertex : grid.vertices) vertex.normal = normalize(vertex.normal + 1e-6F * kUp);
}

/// Spreads probes over the grid, more thinly far from the rig.
void add_light_map(Grid& grid, Surface& surface, std::vector<Vertex>& probes) {
  vec2 extent(0);
  for (int i = 0; i < grid.columns; ++i) {
    extent.x += distance(grid.at(i, grid.rows / 2).position, grid.at(i + 1, grid.rows / 2).position);
  }
  for (int i = 0; i < grid.rows; ++i)
    extent.y += distance(grid.at(0, i).position, grid.at(0, i + 1).position);
  const vec3 middle = (grid.vertices.front().position + grid.vertices.back().position) / 2.F;
  const float spacing = 0.09F + 0.028F * distance(middle, kRigCentre);
  surface.first_probe = static_cast<int>(probes.size());
  surface.columns = 2 + static_cast<int>(extent.x / spacing);
  surface.rows = 2 + static_cast<int>(extent.y / spacing);
  for (int row = 0; row < surface.rows; ++row) {
    for (int column = 0; column < surface.columns; ++column) {
      // A little inside the edges, where a neighbouring surface would hide the probe.
      const vec2 place = (vec2(column, row) + 0.1F) / (vec2(surface.columns, surface.rows) - 0.8F);
      const vec2 cell = place * vec2(grid.columns, grid.rows);
      const int x = static_cast<int>(cell.x);
      const int y = static_cast<int>(cell.y);
      const auto blend = [&](vec3 Vertex::*field) {
        return mix(mix(grid.at(x, y).*field, grid.at(x + 1, y).*field, fraction(cell.x)),
                   mix(grid.at(x, y + 1).*field, grid.at(x + 1, y + 1).*field, fraction(cell.x)),
                   fraction(cell.y));
      };
      probes.push_back({blend(&Vertex::position), normalize(blend(&Vertex::normal)), place});
    }
  }
}

float share(int step, int steps) {
  return static_cast<float>(step) / static_cast<float>(steps);
}

/// The last step repeats the first exactly, so that a ring closes without a crack.
vec3 around(int step, int steps) {
  return heading(kTurn * share(step % steps, steps));
}

}  // namespace

Modeller Modeller::at(vec3 origin, float angle, vec3 axis) const {
  Modeller result = *this;
  result.origin_ = in_scene(origin);
  for (int i = 0; i < 3; ++i) {
    vec3 unit(0);
    unit[i] = 1;
    const vec3 along = axis * axis[i];
    result.axes_.at(i) =
        turned(along + (unit - along) * std::cos(angle) + cross(axis, unit) * std::sin(angle));
  }
  return result;
}

void Modeller::sheet(const Paint& paint, int columns, int rows,
                     const std::function<vec3(int, int)>& point) const {
  Grid grid{columns, rows};
  for (int row = 0; row <= rows; ++row) {
    for (int column = 0; column <= columns; ++column) {
      grid.vertices.push_back(
          {in_scene(point(column, row)), vec3(0), {share(column, columns), share(row, rows)}});
    }
  }
  smooth_normals(grid);
  const int surface = static_cast<int>(mesh_->surfaces.size());
  mesh_->surfaces.push_back({paint});
  if (paint.openness == 0) add_light_map(grid, mesh_->surfaces.back(), mesh_->probes);
  const auto add = [&](const Vertex& a, const Vertex& b, const Vertex& c) {
    if (length(cross(b.position - a.position, c.position - a.position)) < 1e-8F) return;
    mesh_->triangles.push_back({{a, b, c}, surface});
  };
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      add(grid.at(column, row), grid.at(column + 1, row), grid.at(column + 1, row + 1));
      add(grid.at(column, row), grid.at(column + 1, row + 1), grid.at(column, row + 1));
    }
  }
}

void Modeller::panel(const Paint& paint, vec3 corner, vec3 across, vec3 up) const {
  sheet(paint, 1, 1, [&](int x, int y) { return corner + across * share(x, 1) + up * share(y, 1); });
}

void Modeller::box(const Paint& paint, vec3 low, vec3 high) const {
  const vec3 size = high - low;
  const std::array edges{vec3(size.x, 0, 0), vec3(0, size.y, 0), vec3(0, 0, size.z)};
  for (int axis = 0; axis < 3; ++axis) {
    const vec3 first = edges.at((axis + 1) % 3);
    const vec3 second = edges.at((axis + 2) % 3);
    panel(paint, low + edges.at(axis), first, second);
    panel(paint, low, second, first);
  }
}

void Modeller::lathe(const Paint& paint, const std::vector<vec2>& profile, int sides) const {
  sheet(paint, sides, static_cast<int>(profile.size()) - 1,
        [&](int side, int i) { return around(side, sides) * profile[i].x + kUp * profile[i].y; });
}

void Modeller::ellipsoid(const Paint& paint, vec3 centre, vec3 radii, int sides) const {
  const int rings = (sides + 1) / 2;
  sheet(paint, sides, rings, [&](int side, int ring) {
    const float angle = kHalfTurn * share(ring, rings);
    return centre + radii * (around(side, sides) * std::sin(angle) - kUp * std::cos(angle));
  });
}

void Modeller::tube(const Paint& paint, vec2 radii, int steps, const std::function<vec3(float)>& path) const {
  const int sides = radii.x < 0.03F ? 4 : 8;
  sheet(paint, sides, steps, [&](int side, int step) {
    const float t = share(step, steps);
    const vec3 along = normalize(path(t + 0.01F) - path(t - 0.01F));
    const vec3 x = normalize(cross(along, vec3(0.53F, 0.11F, 0.84F)));
    const vec3 ring = around(side, sides);
    return path(t) + (x * ring.x + cross(x, along) * ring.z) * mix(radii.x, radii.y, t);
  });
}

void Modeller::rod(const Paint& paint, float radius, vec3 from, vec3 to) const {
  tube(paint, vec2(radius), 1, [&](float t) { return mix(from, to, t); });
}

void Modeller::leaf(const Paint& paint, vec3 stalk, vec3 along, vec3 half_width, vec3 lean) const {
  vec3 facing = normalize(cross(half_width, along));
  if (dot(facing, lean) < 0) facing = -facing;
  const vec3 normal = turned(normalize(facing + lean));
  const auto vertex = [&](vec3 point) { return Vertex{in_scene(stalk + point), normal, vec2(0)}; };
  const int surface = static_cast<int>(mesh_->surfaces.size());
  mesh_->surfaces.push_back({paint});
  mesh_->triangles.push_back({{vertex(vec3(0)), vertex(0.42F * along + half_width), vertex(along)}, surface});
  mesh_->triangles.push_back({{vertex(vec3(0)), vertex(along), vertex(0.42F * along - half_width)}, surface});
}

}  // namespace seamline::demo
