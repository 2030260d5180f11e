uniform sampler2D confidences;
uniform sampler2D right;
uniform float least_confidence;
uniform vec3 unsure_colour;
uniform vec3 rejected_colour;
uniform float convergence;
uniform vec2 screen_size;  // Of the whole map.
uniform float line_width;
uniform float line_spacing;
uniform vec2 mark;
in vec2 place;
out vec4 result;

// Values are never interpolated, which would invent surfaces between near and far.
float fetch(sampler2D map, vec2 at) {
  ivec2 size = textureSize(map, 0);
  return texelFetch(map, clamp(ivec2(at * vec2(size)), ivec2(0), size - 1), 0).r;
}

float luma(vec3 colour) {
  return dot(colour, vec3(0.299, 0.587, 0.114));
}

vec3 shade(vec2 at) {
  vec4 seen = textureLod(picture, at, 0.0);
#if PAIR
  return seen.rgb;
#elif ANAGLYPH
  // Red carries the left eye's brightness, so that red things do not vanish from one eye.
  float x = at.x - convergence;
  vec2 cyan = x >= 0.0 && x <= 1.0 ? textureLod(right, vec2(x, at.y), 0.0).gb : vec2(0.0);
  return vec3(luma(seen.rgb), cyan);
#elif CONFIDENCE
  return mix(vec3(fetch(confidences, at)), seen.rgb, picture_share);
#elif INVALID
  vec3 grey = vec3(0.1 + 0.6 * luma(seen.rgb));
  if (is_valid(fetch(values, at))) return grey;
  return seen.a * (fetch(confidences, at) < least_confidence ? unsure_colour : rejected_colour);
#else
  float value = fetch(values, at);
  return mix(is_valid(value) ? colour_of(value) : vec3(0.0), seen.rgb, picture_share);
#endif
}

void main() {
#if FILTERED
  // Where the map is finer than the screen, several samples keep it from shimmering.
  int taps = clamp(int(ceil(float(textureSize(picture, 0).x) / screen_size.x - 0.2)), 1, 4);
  vec3 colour = vec3(0.0);
  for (int i = 0; i < taps * taps; ++i) {
    colour += shade(place + ((vec2(i % taps, i / taps) + 0.5) / float(taps) - 0.5) / screen_size);
  }
  colour /= float(taps * taps);
#else
  vec3 colour = shade(place);
#endif
#if PAIR
  if (mod(gl_FragCoord.y, line_spacing) < line_width) colour = mix(colour, vec3(0.36, 1.0, 0.64), 0.55);
  vec2 away = abs(place - mark) * screen_size / line_width;
  float off_line = min(away.y, away.y < 12.0 ? away.x : 9.0);
  if (mark.y >= 0.0 && off_line < 1.5) colour = off_line < 0.5 ? vec3(1.0) : 0.35 * colour;
#endif
  result = vec4(colour, 1.0);
}
