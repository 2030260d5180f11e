#include "compute/demo/scene.h"

#include <tbb/parallel_for.h>

#include <glm/vec4.hpp>

#include "compute/demo/courtyard.h"
#include "compute/demo/motion.h"
#include "compute/demo/textures.h"

namespace seamline::demo {
namespace {

constexpr vec3 kSunlight{1.85F, 1.6F, 1.22F};
/// Brighter and whiter than the clear sky, as clouds and a camera's lifted shadows would make it.
constexpr vec3 kSkylight{0.5F, 0.62F, 0.86F};
constexpr vec3 kGroundLight{0.42F, 0.33F, 0.22F};
/// Stands for the bounces that are not traced, which light the galleries.
constexpr vec3 kFill{0.075F, 0.062F, 0.05F};

Mesh still_parts() {
  Mesh mesh;
  add_buildings(Modeller(mesh));
  add_garden(Modeller(mesh));
  return mesh;
}

Vertex point_at(const Triangle& triangle, vec3 position) {
  const auto& [a, b, c] = triangle.corners;
  const vec3 first = b.position - a.position;
  const vec3 second = c.position - a.position;
  vec3 area = cross(first, second);
  area /= dot(area, area);
  const float u = saturate(dot(cross(position - a.position, second), area));
  const float v = saturate(dot(cross(first, position - a.position), area));
  return {position, normalize(a.normal + u * (b.normal - a.normal) + v * (c.normal - a.normal)),
          a.place + u * (b.place - a.place) + v * (c.place - a.place)};
}

/// Blurs a light map whose fourth values are weights, which also fills in the probes that have none.
void smooth(const Surface& surface, std::vector<glm::vec4>& samples) {
  glm::vec4* map = &samples[surface.first_probe];
  const auto pass = [&](int lines, int line_step, int length, int step) {
    for (int line = 0; line < lines; ++line) {
      glm::vec4 before = map[line * line_step];
      for (int i = 0; i < length; ++i) {
        glm::vec4& sample = map[line * line_step + i * step];
        const glm::vec4 after = i + 1 < length ? (&sample)[step] : sample;
        before = std::exchange(sample, (before + 2.F * sample + after) / 4.F);
      }
    }
  };
  for (int repeat = 0; repeat < 2; ++repeat) {
    pass(surface.rows, surface.columns, surface.columns, 1);
    pass(surface.columns, 1, surface.rows, surface.columns);
  }
}

}  // namespace

Moment::Moment(double time_seconds)
    : seconds(static_cast<float>(time_seconds - kLoopSeconds * std::floor(time_seconds / kLoopSeconds))),
      ball(ball_centre(seconds)),
      parts(moving_parts(seconds)) {}

std::array<vec3, 2> Moment::ball_shades() const {
  return {ball - kUp * ball.y, ball - kToSun * (ball.y / kToSun.y)};
}

const Scene& Scene::get(const Progress& progress) {
  static const Scene scene(progress);
  return scene;
}

Scene::Scene(const Progress& progress)
    : parts_(still_parts()),
      shadows_(parts_.mesh()),
      ambient_(parts_.mesh().probes.size(), 0.5F * kGroundLight) {
  bounce_light(3, progress);
  bounce_light(16, progress);
}

void Scene::bounce_light(int rays, const Progress& progress) {
  const Mesh& mesh = parts_.mesh();
  std::vector<glm::vec4> samples(mesh.probes.size());
  tbb::parallel_for(0, static_cast<int>(samples.size()), [&](int index) {
    progress.check();
    const Vertex& probe = mesh.probes[index];
    const vec3 origin = probe.position + 0.012F * probe.normal;
    const vec3 x = normalize(cross(probe.normal, vec3(0.53F, 0.11F, 0.84F)));
    const vec3 y = cross(probe.normal, x);
    vec3 sum(0);
    int buried = 0;
    for (int i = 0; i < rays; ++i) {
      // A spiral over the disc, lifted to the hemisphere, weights directions by their cosine.
      const float area = (static_cast<float>(i) + hash(index, 1)) / static_cast<float>(rays);
      const vec3 spoke = heading(2.39996F * static_cast<float>(i) + kTurn * hash(index, 2)) * std::sqrt(area);
      const vec3 direction = x * spoke.x + y * spoke.z + probe.normal * std::sqrt(saturate(1 - area));
      const auto hit = parts_.trace(origin, direction);
      if (!hit) {
        sum += kSkylight;
        continue;
      }
      const Paint& paint = hit->surface->paint;
      const Vertex point = point_at(*hit->triangle, origin + direction * hit->distance);
      if (paint.openness == 0 && dot(point.normal, direction) > 0) {
        if (++buried > rays / 4) return;
        continue;
      }
      const float facing = dot(point.normal, kToSun);
      const float sun = facing > 0 ? facing * shadows_.sunlight(point.position, point.normal) : 0;
      sum += reflectance(paint, point, vec3(2)) * (kSunlight * sun + ambient(*hit->surface, point));
    }
    samples[index] = {sum / static_cast<float>(rays - buried), 1};
  });
  for (const Surface& surface : mesh.surfaces) {
    if (surface.paint.openness == 0) smooth(surface, samples);
  }
  std::ranges::transform(samples, ambient_.begin(),
                         [](glm::vec4 sum) { return sum.w > 0 ? vec3(sum) / sum.w : 0.4F * kGroundLight; });
}

vec3 Scene::ambient(const Surface& surface, const Vertex& point) const {
  if (surface.paint.openness > 0) {
    return mix(kGroundLight, 0.8F * kSkylight, 0.5F + 0.5F * point.normal.y) * surface.paint.openness;
  }
  const vec2 cell = clamp(point.place, 0.F, 0.9999F) * vec2(surface.columns - 1, surface.rows - 1);
  const vec3* probe =
      &ambient_[surface.first_probe + floor_int(cell.y) * surface.columns + floor_int(cell.x)];
  const vec3* above = probe + surface.columns;
  return mix(mix(probe[0], probe[1], fraction(cell.x)), mix(above[0], above[1], fraction(cell.x)),
             fraction(cell.y));
}

// NOLINTNEXTLINE(misc-no-recursion): a reflection never meets water again
vec3 Scene::water(const Ray& ray, vec3 position, const Moment& moment) const {
  const vec2 p(position.x - kFountain.x, position.z - kFountain.z);
  const float radius = length(p);
  const float cycle = kTurn * moment.seconds / kLoopSeconds;
  const vec2 drift = 0.9F * vec2(std::cos(3 * cycle), std::sin(3 * cycle));
  const vec2 chop(noise(p * 7.F + drift), noise(p * 7.F - drift + 20.F));
  const float rings = std::sin(26 * std::abs(radius - kBowlRadius - 0.36F) - 8 * cycle + 2.5F * chop.x);
  const vec2 slope = 0.03F * chop + 0.028F * rings * p / radius;
  const vec3 normal = normalize(vec3(slope.x, 1, slope.y));
  const Ray mirrored{position, reflect(ray.direction, normal), 8.F * ray.right, 8.F * ray.below};
  const vec3 reflection = light(mirrored, parts_.trace(position, mirrored.direction).value_or(Hit{}), moment);
  const vec3 depths = vec3(0.03F, 0.26F, 0.27F) * (1 + 0.2F * chop.y + 0.1F * rings) *
                      (0.8F * kSkylight + 0.55F * kSunlight * shadows_.sunlight(position, kUp));
  const float grazing = 1 - saturate(-dot(ray.direction, normal));
  return mix(depths, reflection, 0.06F + 0.8F * grazing * grazing * grazing * grazing);
}

// NOLINTNEXTLINE(misc-no-recursion)
vec3 Scene::light(const Ray& ray, const Hit& hit, const Moment& moment) const {
  if (hit.triangle == nullptr) return sky(ray.direction, length(ray.right));
  const Paint& paint = hit.surface->paint;
  Vertex point = point_at(*hit.triangle, ray.origin + ray.direction * hit.distance);
  if (paint.material == Material::water) return water(ray, point.position, moment);
  if (paint.material == Material::spray) return {1.25F, 1.38F, 1.5F};

  const bool thin = paint.material == Material::leaf;
  if (thin && dot(point.normal, ray.direction) > 0.3F) point.normal = -point.normal;
  const float slant = std::min(dot(point.normal, ray.direction), -0.03F);
  const auto across = [&](vec3 step) { return step - ray.direction * (dot(step, point.normal) / slant); };
  const vec3 right = across(ray.right);
  const vec3 below = across(ray.below);
  const vec3 colour =
      reflectance(paint, point, sqrt(right * right + below * below) * (1.15F * hit.distance) + 1e-5F);

  const float facing = dot(point.normal, kToSun);
  float sun = 0;
  if (facing > 0 || thin) sun = shadows_.sunlight(point.position, thin ? kToSun : point.normal);
  vec3 surroundings = ambient(*hit.surface, point);
  if (hit.surface->paint.openness == 0) surroundings += kFill;
  if (paint.material == Material::paving) {
    const vec3 to_ball = moment.ball - point.position;
    const float blur = 0.012F + 0.015F * moment.ball.y;
    sun *= ease(kBallRadius - blur, kBallRadius + blur, length(cross(to_ball, kToSun)));
    const float beneath = ease(Moment::kShadeReach, 0, length(vec2(to_ball.x, to_ball.z)));
    surroundings *= 1 - 0.8F * beneath * kBallRadius * kBallRadius / (moment.ball.y * moment.ball.y);
  }
  const float diffuse = thin ? std::max(facing, -0.6F * facing) + 0.12F : facing;
  vec3 result = colour * (kSunlight * (sun * diffuse) + surroundings);

  if (thin || paint.material == Material::glossy || paint.material == Material::glazed_tiles) {
    const vec3 mirrored = reflect(ray.direction, point.normal);
    const float grazing = 1 + slant;
    const float glint = ease(0.9F, 1.02F, dot(mirrored, kToSun));
    result += kSunlight * (sun * glint * glint * (thin ? 0.12F : 0.7F));
    if (!thin) result += surroundings * (0.04F + 0.4F * grazing * grazing * grazing * grazing);
  }
  return mix(result, vec3(0.5F, 0.64F, 0.86F), hit.distance / (hit.distance + 900));
}

}  // namespace seamline::demo
