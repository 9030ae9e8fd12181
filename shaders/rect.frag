#version 300 es
precision highp float;

// The values of RectStyle.
const uint SAMPLED = 1u;
const uint MERGED = 2u;

uniform vec2 viewport;
uniform float pixelRatio;

flat in vec4 bounds;
flat in vec4 fill;
flat in uint style;

out vec4 color;

void main() {
  vec2 pixel = vec2(gl_FragCoord.x, viewport.y - gl_FragCoord.y);
  color = fill;
  if (style == MERGED) {
    color.a *= 0.75;
    return;
  }
  // Sampled spans are striped. The stripes start at the span's right end, so they pan with it.
  if (style == SAMPLED) {
    float stripe = fract((bounds.z - pixel.x - pixel.y) / (8.0 * pixelRatio));
    color.a *= stripe < 0.5 ? 1.0 : 0.9;
  }
  // A seam at the right end keeps neighbours of one colour apart.
  float seam = floor(pixelRatio);
  if (bounds.z - bounds.x > 3.0 * seam && pixel.x > bounds.z - seam) color.a *= 0.25;
}
