#version 300 es
// Six vertices for each rectangle, read from a texture: software renderers are slow at instancing.

uniform highp usampler2D rects;
uniform vec2 viewport;

flat out vec4 bounds;
flat out vec4 fill;
flat out uint style;

const vec2 CORNERS[6] = vec2[](vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(0, 1), vec2(1, 0), vec2(1, 1));

void main() {
  int index = gl_VertexID / 6;
  int width = textureSize(rects, 0).x;
  // The layout of PackedRect.
  uvec4 rect = texelFetch(rects, ivec2(index % width, index / width), 0);
  bounds = vec4(rect.x & 0xffffu, rect.x >> 16, rect.y & 0xffffu, rect.y >> 16) - 1024.0;
  fill = vec4((uvec4(rect.z) >> uvec4(0, 8, 16, 24)) & 0xffu) / 255.0;
  style = rect.w;

  vec2 pixel = mix(bounds.xy, bounds.zw, CORNERS[gl_VertexID % 6]);
  gl_Position = vec4((pixel / viewport * 2.0 - 1.0) * vec2(1, -1), 0, 1);
}
