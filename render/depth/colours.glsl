// What the depth shaders share.
uniform sampler2D colours;
uniform sampler2D values;   // Disparities or distances, and infinity where invalid.
uniform sampler2D picture;  // Transparent where no camera sees.
uniform vec2 place_terms;
uniform float picture_share;

bool is_valid(float value) {
  return abs(value) < 1e30;
}

vec3 colour_of(float value) {
#if INVERSE
  value = 1.0 / value;
#endif
  float place = clamp(place_terms.x + place_terms.y * value, 0.0, 1.0);
  return texelFetch(colours, ivec2(place * 255.0 + 0.5, 0), 0).rgb;
}
