#pragma once

#include <GLES3/gl3.h>

#include <cstdint>
#include <vector>

#include "render/rect_sink.hpp"

namespace impact {

/// Draws flame rectangles with the shaders in `shaders/`, at their place in an ImGui draw list.
class RectRenderer final : public RectSink {
 public:
  /// Needs a current GL context.
  RectRenderer();
  ~RectRenderer() override;
  RectRenderer(const RectRenderer&) = delete;
  RectRenderer& operator=(const RectRenderer&) = delete;
  RectRenderer(RectRenderer&&) = delete;
  RectRenderer& operator=(RectRenderer&&) = delete;

  void beginFrame(ImVec2 viewport, float pixelRatio);
  void add(ImVec2 min, ImVec2 max, ImU32 color, RectStyle style) override;
  void submit(ImDrawList& list) override;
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
