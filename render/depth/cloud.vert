// A point for each place of a grid over the map.
uniform int columns;
uniform float spacing;
uniform int shape;  // With the centre and the focal length, a DepthView (kernels/depth/view.h).
uniform vec2 centre;
uniform vec2 focal;
uniform float farthest;
uniform vec3 eye;
uniform mat3 eye_from_map;
uniform float eye_focal;
uniform float eye_reach;
uniform vec2 screen_size;
flat out vec3 colour;

const int kPinhole = 0, kEqualAngle = 1, kSphere = 2;

vec3 ray_of(vec2 pixel) {
  vec2 a = (pixel - centre) / focal;
  if (shape == kPinhole) return vec3(a, 1.0);
  vec2 s = sin(a), c = cos(a);
  return shape == kEqualAngle ? vec3(s.x, c.x * s.y, c.x * c.y) : vec3(c.y * s.x, s.y, c.y * c.x);
}

void main() {
  ivec2 pixel = min(ivec2(vec2(gl_VertexID % columns, gl_VertexID / columns) * spacing), textureSize(values, 0) - 1);
  float range = texelFetch(values, pixel, 0).r;
  bool shown = range < farthest;
  if (!shown) range = 1.0;
  vec3 point = ray_of(vec2(pixel)) * range;
  // The ceiling and the near walls of a room are cut away, or they would hide it from outside.
  if (shape == kSphere && point.y < 0.0 && dot(point, eye - point) > 0.0) shown = false;

  vec3 seen = eye_from_map * (point - eye);
  colour = mix(colour_of(range), texelFetch(picture, pixel, 0).rgb, picture_share);
  gl_PointSize = clamp(1.3 * spacing * range / focal.x * eye_focal / seen.z + 0.5, 1.0, eye_focal / 250.0 + 4.0);
  // Depth is linear, so that it can be read back as a distance.
  gl_Position = shown && seen.z > 0.0
                    ? vec4(vec2(2.0, -2.0) * eye_focal * seen.xy / seen.z / screen_size, 2.0 * seen.z / eye_reach - 1.0, 1.0)
                    : vec4(2.0, 2.0, 2.0, 1.0);
}
