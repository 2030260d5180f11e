// The map's rectangle, in fractions of the viewport from its top left corner.
uniform vec2 origin;
uniform vec2 extent;
out vec2 place;

void main() {
  vec2 corner = clamp(origin + extent * vec2(gl_VertexID & 1, gl_VertexID >> 1), 0.0, 1.0);
  place = (corner - origin) / extent;
  gl_Position = vec4(2.0 * corner.x - 1.0, 1.0 - 2.0 * corner.y, 0.0, 1.0);
}
