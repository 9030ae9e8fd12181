#include "render/rect_renderer.hpp"

#include <algorithm>
#include <cmath>

#include "assets.hpp"

namespace impact {
namespace {

/// Every WebGL2 device supports textures this wide and high.
constexpr std::size_t kTextureSize = 2048;
constexpr GLsizei kVerticesPerRect = 6;
/// Lets a corner lie off the top or left. `rect.vert` takes it away again.
constexpr float kCornerBias = 1024;

std::uint32_t packCorner(ImVec2 corner) {
  const auto pack = [](float pixels) {
    return static_cast<std::uint32_t>(std::clamp(std::round(pixels) + kCornerBias, 0.0F, 65535.0F));
  };
  return pack(corner.x) | (pack(corner.y) << 16U);
}

void attachShader(GLuint program, GLenum type, const char* source) {
  const GLuint shader = glCreateShader(type);
  glShaderSource(shader, 1, &source, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);
}

}  // namespace

RectRenderer::RectRenderer() : program_(glCreateProgram()) {
  attachShader(program_, GL_VERTEX_SHADER, assets::kRectVert);
  attachShader(program_, GL_FRAGMENT_SHADER, assets::kRectFrag);
  glLinkProgram(program_);
  viewportUniform_ = glGetUniformLocation(program_, "viewport");
  pixelRatioUniform_ = glGetUniformLocation(program_, "pixelRatio");
  glGenVertexArrays(1, &vertexArray_);
  glGenTextures(1, &texture_);
  glBindTexture(GL_TEXTURE_2D, texture_);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

RectRenderer::~RectRenderer() {
  glDeleteProgram(program_);
  glDeleteTextures(1, &texture_);
  glDeleteVertexArrays(1, &vertexArray_);
}

void RectRenderer::beginFrame(ImVec2 viewport, float pixelRatio) {
  viewport_ = viewport;
  pixelRatio_ = pixelRatio;
  rects_.clear();
  submitted_ = 0;
}

void RectRenderer::add(ImVec2 min, ImVec2 max, ImU32 color, RectStyle style) {
  if (rects_.size() == kTextureSize * kTextureSize) return;
  max.x = std::max(max.x, min.x + 1);
  rects_.push_back({packCorner(min), packCorner(max), color, static_cast<std::uint32_t>(style)});
}

void RectRenderer::submit(ImDrawList& list) {
  Batch batch{this, static_cast<GLint>(submitted_), static_cast<GLsizei>(rects_.size() - submitted_)};
  submitted_ = rects_.size();
  if (batch.count == 0) return;
  list.AddCallback(draw, &batch, sizeof(batch));
  list.AddCallback(ImDrawCallback_ResetRenderState, nullptr);  // NOLINT(performance-no-int-to-ptr): ImGui's sentinel
}

void RectRenderer::upload() {
  if (rects_.empty()) return;
  const std::size_t rows = (rects_.size() + kTextureSize - 1) / kTextureSize;
  rects_.resize(rows * kTextureSize);
  glBindTexture(GL_TEXTURE_2D, texture_);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32UI, kTextureSize, static_cast<GLsizei>(rows), 0, GL_RGBA_INTEGER,
               GL_UNSIGNED_INT, rects_.data());
}

void RectRenderer::draw(const ImDrawList* /*list*/, const ImDrawCmd* command) {
  const Batch& batch = *static_cast<const Batch*>(command->UserCallbackData);
  const RectRenderer& self = *batch.renderer;
  const ImVec4 clip = command->ClipRect;
  glScissor(static_cast<GLint>(clip.x), static_cast<GLint>(self.viewport_.y - clip.w),
            static_cast<GLsizei>(std::max(0.0F, clip.z - clip.x)),
            static_cast<GLsizei>(std::max(0.0F, clip.w - clip.y)));
  glUseProgram(self.program_);
  glUniform2f(self.viewportUniform_, self.viewport_.x, self.viewport_.y);
  glUniform1f(self.pixelRatioUniform_, self.pixelRatio_);
  glBindTexture(GL_TEXTURE_2D, self.texture_);
  // ImGui's vertex array stays bound only for ImGui: its backend binds it again when it resets.
  glBindVertexArray(self.vertexArray_);
  glDrawArrays(GL_TRIANGLES, batch.first * kVerticesPerRect, batch.count * kVerticesPerRect);
}

}  // namespace impact
