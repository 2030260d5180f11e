layout(location = 0) in vec2 position;
layout(location = 1) in vec3 ray;
uniform mat3 picture_from_ray;
out vec3 place;

void main() {
  place = picture_from_ray * ray;
  gl_Position = vec4(position, 0.0, 1.0);
}
