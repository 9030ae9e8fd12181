#pragma once

#include <GLFW/glfw3.h>

#include <memory>
#include <optional>
#include <string>

#include "render/rect_renderer.hpp"
#include "ui/shell/overlay.hpp"

namespace impact {

/// The overlay on a GLFW window. It has no loop of its own: the bridge asks for each frame.
class Window {
 public:
  /// Nothing, if WebGL2 is not available.
  static std::unique_ptr<Window> open();
  explicit Window(GLFWwindow* window);
  ~Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  Window(Window&&) = delete;
  Window& operator=(Window&&) = delete;

  /// The size is in device pixels. Returns whether another frame is needed.
  bool draw(Analysis& analysis, ui::HostState& host, int width, int height, float scale);

  /// Scrolls the innermost pane under the pointer that can move on along the longer side of `by`. Returns
  /// whether any can move along that side at all.
  static bool scrollBy(ImVec2 by);

  /// Lets go of everything that lived in a GL context that has been lost.
  void releaseGraphics();

  ui::Overlay overlay;
  ui::Painter painter;
  bool pointerInside = false;

 private:
  GLFWwindow* window_;
  std::optional<RectRenderer> rects_;
  int width_ = 0;
  int height_ = 0;
};

}  // namespace impact
