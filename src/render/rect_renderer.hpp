#pragma once

#include <GLES3/gl3.h>
#include <imgui.h>

#include <cstdint>
#include <vector>

namespace impact {

enum class RectStyle : std::uint8_t { Exact = 0, Sampled = 1, Merged = 2 };

/// Draws flame rectangles with the shaders in `shaders/`, at their place in an ImGui draw list.
class RectRenderer {
 public:
  /// Needs a current GL context.
  RectRenderer();
  ~RectRenderer();
  RectRenderer(const RectRenderer&) = delete;
  RectRenderer& operator=(const RectRenderer&) = delete;
  RectRenderer(RectRenderer&&) = delete;
  RectRenderer& operator=(RectRenderer&&) = delete;

  void beginFrame(ImVec2 viewport, float pixelRatio);
  void add(ImVec2 min, ImVec2 max, ImU32 color, RectStyle style);
  /// Queues the rectangles added since the last call, under the list's current clip.
  void submit(ImDrawList& list);
  /// Call it between `ImGui::Render` and drawing.
  void upload();

 private:
  /// One texel: two corners as 16-bit pixels, the colour and the style.
  struct PackedRect {
    std::uint32_t min;
    std::uint32_t max;
    std::uint32_t color;
    std::uint32_t style;
  };

  struct Batch {
    const RectRenderer* renderer;
    GLint first;
    GLsizei count;
  };

  static void draw(const ImDrawList* list, const ImDrawCmd* command);

  GLuint program_ = 0;
  GLuint texture_ = 0;
  GLuint vertexArray_ = 0;
  GLint viewportUniform_ = -1;
  GLint pixelRatioUniform_ = -1;
  ImVec2 viewport_;
  float pixelRatio_ = 1;
  std::vector<PackedRect> rects_;
  std::size_t submitted_ = 0;
};

}  // namespace impact
