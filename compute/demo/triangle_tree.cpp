#include "compute/demo/triangle_tree.h"

#include <limits>

namespace seamline::demo {
namespace {

constexpr float kFar = std::numeric_limits<float>::infinity();
constexpr int kMaxDepth = 62;

struct Bounds {
  vec3 low{1e30F}, high{-1e30F};
  int count = 0;

  void add(const Bounds& other) {
    low = min(low, other.low);
    high = max(high, other.high);
    count += other.count;
  }
  /// In proportion to the work that these triangles cause a random ray.
  [[nodiscard]] float cost() const {
    const vec3 size = high - low;
    return count == 0 ? 0 : static_cast<float>(count) * dot(size, vec3(size.y, size.z, size.x));
  }
};

float distance_to(const Triangle& triangle, vec3 origin, vec3 direction) {
  const vec3 corner = triangle.corners[0].position;
  const vec3 first = triangle.corners[1].position - corner;
  const vec3 second = triangle.corners[2].position - corner;
  const vec3 p = cross(direction, second);
  const float scale = 1 / dot(first, p);
  const float u = dot(origin - corner, p) * scale;
  if (!(u >= 0 && u <= 1)) return kFar;
  const vec3 q = cross(origin - corner, first);
  const float v = dot(direction, q) * scale;
  const float t = dot(second, q) * scale;
  return v >= 0 && u + v <= 1 && t > 0 ? t : kFar;
}

}  // namespace

struct TriangleTree::Item {
  Bounds bounds;
  vec3 centre;
  const Triangle* triangle;
};

TriangleTree::TriangleTree(Mesh mesh) : mesh_(std::move(mesh)), nodes_(1) {
  std::vector<Item> items;
  for (const Triangle& triangle : mesh_.triangles) {
    const auto& [a, b, c] = triangle.corners;
    const Bounds bounds{min(min(a.position, b.position), c.position) - 1e-4F,
                        max(max(a.position, b.position), c.position) + 1e-4F, 1};
    items.push_back({bounds, (bounds.low + bounds.high) / 2.F, &triangle});
  }
  split(0, items.data(), items.data() + items.size(), 0, 0);
  std::vector<Triangle> ordered;
  ordered.reserve(items.size());
  for (const Item& item : items) ordered.push_back(*item.triangle);
  mesh_.triangles = std::move(ordered);
}

// NOLINTNEXTLINE(misc-no-recursion)
void TriangleTree::split(int node, Item* begin, Item* end, int first, int depth) {
  Bounds all;
  Bounds centres;
  for (const Item* item = begin; item != end; ++item) {
    all.add(item->bounds);
    centres.add({item->centre, item->centre});
  }
  nodes_[node] = {all.low, all.high, first, all.count};
  if (all.count <= 3 || depth == kMaxDepth) return;

  constexpr int kBins = 12;
  const vec3 scale = (kBins - 0.01F) / (centres.high - centres.low + 1e-6F);
  const auto bin_of = [&](const Item& item, int axis) {
    return static_cast<int>((item.centre[axis] - centres.low[axis]) * scale[axis]);
  };
  float best_cost = all.cost();
  int best_axis = -1;
  int best_bin = 0;
  for (int axis = 0; axis < 3; ++axis) {
    std::array<Bounds, kBins> bins;
    for (const Item* item = begin; item != end; ++item) bins[bin_of(*item, axis)].add(item->bounds);
    std::array<Bounds, kBins> above = bins;
    for (int i = kBins - 2; i > 0; --i) above[i].add(above[i + 1]);
    for (int i = 1; i < kBins && above[i].count > 0; ++i) {
      if (const float cost = bins[i - 1].cost() + above[i].cost(); cost < best_cost) {
        best_cost = cost;
        best_axis = axis;
        best_bin = i;
      }
      bins[i].add(bins[i - 1]);
    }
  }
  if (best_axis < 0) return;
  Item* middle =
      std::partition(begin, end, [&](const Item& item) { return bin_of(item, best_axis) < best_bin; });
  const int child = static_cast<int>(nodes_.size());
  nodes_[node] = {all.low, all.high, child, 0};
  nodes_.resize(nodes_.size() + 2);
  split(child, begin, middle, first, depth + 1);
  split(child + 1, middle, end, first + static_cast<int>(middle - begin), depth + 1);
}

std::optional<Hit> TriangleTree::trace(vec3 origin, vec3 direction) const {
  const vec3 inverse = 1.F / (direction + 1e-20F);
  Hit hit{.distance = kFar};
  const auto entry = [&](const Node& node) {
    const vec3 a = (node.low - origin) * inverse;
    const vec3 b = (node.high - origin) * inverse;
    const vec3 in = min(a, b);
    const vec3 out = max(a, b);
    const float enter = std::max(std::max(in.x, in.y), std::max(in.z, 0.F));
    return enter <= std::min(std::min(out.x, out.y), out.z) ? enter : kFar;
  };
  struct Visit {
    int node;
    float enter;
  };
  std::array<Visit, kMaxDepth + 2> stack;
  stack[0] = {0, 0};
  for (int size = 1; size > 0;) {
    const Visit visit = stack[--size];
    if (visit.enter >= hit.distance) continue;
    const Node& node = nodes_[visit.node];
    if (node.count == 0) {
      const Visit left{node.first, entry(nodes_[node.first])};
      const Visit right{node.first + 1, entry(nodes_[node.first + 1])};
      const int left_on_top = static_cast<int>(left.enter < right.enter);
      stack[size + left_on_top] = left;
      stack[size + 1 - left_on_top] = right;
      size += 2;
    }
    for (int i = node.first; i < node.first + node.count; ++i) {
      const float distance = distance_to(mesh_.triangles[i], origin, direction);
      if (distance < hit.distance) hit = {&mesh_.triangles[i], nullptr, distance};
    }
  }
  if (hit.triangle == nullptr) return std::nullopt;
  hit.surface = &mesh_.surfaces[hit.triangle->surface];
  return hit;
}

void TriangleTree::gather(const Beam& beam, std::vector<Hit>& found) const {
  std::array<int, kMaxDepth + 2> stack;
  stack[0] = 0;
  for (int size = 1; size > 0;) {
    const Node& node = nodes_[stack[--size]];
    const vec3 centre = node.low + node.high - 2.F * beam.origin;
    const vec3 extent = node.high - node.low;
    if (std::ranges::any_of(beam.normals, [&](vec3 n) { return dot(n, centre) + dot(abs(n), extent) < 0; })) {
      continue;
    }
    if (node.count == 0) {
      stack[size++] = node.first;
      stack[size++] = node.first + 1;
    }
    for (int i = node.first; i < node.first + node.count; ++i) {
      const Triangle& triangle = mesh_.triangles[i];
      const auto outside = [&](vec3 normal) {
        return std::ranges::all_of(
            triangle.corners, [&](const Vertex& v) { return dot(normal, v.position - beam.origin) < 0; });
      };
      if (std::ranges::none_of(beam.normals, outside)) {
        found.push_back({&triangle, &mesh_.surfaces[triangle.surface]});
      }
    }
  }
}

}  // namespace seamline::demo
