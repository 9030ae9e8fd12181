#include "wasm/window.hpp"

#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include "assets.hpp"
#include "wasm/browser_glyphs.hpp"

namespace impact {
namespace {

/// Analysis stops after this long in a frame, and goes on in the next.
constexpr double kAnalysisMs = 6;

ImFont* addFont(std::span<const unsigned char> bytes) {
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): ImGui only reads a font that it does not own
  void* data = const_cast<unsigned char*>(bytes.data());
  ImFont* font =
      ImGui::GetIO().Fonts->AddFontFromMemoryTTF(data, static_cast<int>(bytes.size()), ui::Painter::kFontSize, &config);
  mergeBrowserGlyphs(ui::Painter::kFontSize);
  return font;
}

}  // namespace

std::unique_ptr<Window> Window::open() {
  if (glfwInit() == GLFW_FALSE) return nullptr;
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  for (const int buffer : {GLFW_DEPTH_BITS, GLFW_STENCIL_BITS, GLFW_ALPHA_BITS}) glfwWindowHint(buffer, 0);
  GLFWwindow* window = glfwCreateWindow(1, 1, "elm-impact", nullptr, nullptr);
  return window != nullptr ? std::make_unique<Window>(window) : nullptr;
}

Window::Window(GLFWwindow* window) : window_(window) {
  glfwMakeContextCurrent(window_);
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  // The bridge sets the cursor's shape from `ImGui::GetMouseCursor`.
  io.ConfigFlags |= ImGuiConfigFlags_NoMouseCursorChange;
  painter.regularFont = addFont(assets::kRegularFont);
  painter.boldFont = addFont(assets::kBoldFont);
  painter.codeFont = addFont(assets::kCodeFont);
  ImGui_ImplGlfw_InitForOpenGL(window_, true);
  ImGui_ImplOpenGL3_Init("#version 300 es");
}

Window::~Window() {
  rects_.reset();
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
  glfwDestroyWindow(window_);
  glfwTerminate();
}

bool Window::draw(Analysis& analysis, ui::HostState& host, int width, int height, float scale) {
  if (std::exchange(width_, width) != width || height_ != height) glfwSetWindowSize(window_, width, height);
  height_ = height;
  const ui::Theme* theme = &ui::Theme::of(overlay.dark);
  if (painter.theme != theme || painter.scale != scale) theme->apply(scale);
  if (!rects_) rects_.emplace();
  painter.theme = theme;
  painter.scale = scale;
  painter.rects = &*rects_;
  painter.shown.clear();
  painter.animating = false;

  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  if (!pointerInside) ImGui::GetIO().AddMousePosEvent(-FLT_MAX, -FLT_MAX);
  ImGui::NewFrame();
  rects_->beginFrame(ImGui::GetIO().DisplaySize, scale);

  // ImGui plays queued input one event a frame: the double click belongs to the last.
  const bool inputQueued = !ImGui::GetCurrentContext()->InputEventsQueue.empty();
  const bool deferred = inputQueued && std::exchange(host.doubleClicked, false);
  Deadline deadline = Deadline::after(kAnalysisMs);
  analysis.update(deadline);
  overlay.draw(painter, analysis, host, deadline);
  host.doubleClicked = deferred;
  host.pinch = 1;

  ImGui::Render();
  rects_->upload();
  glViewport(0, 0, width, height);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  return painter.animating || inputQueued || deadline.cutShort();
}

bool Window::scrollBy(ImVec2 by) {
  const std::size_t axis = std::abs(by.y) >= std::abs(by.x) ? 1 : 0;
  bool canScroll = false;
  for (ImGuiWindow* pane = ImGui::GetCurrentContext()->HoveredWindow; pane != nullptr; pane = pane->ParentWindow) {
    if (pane->ScrollMax[axis] <= 0 || (pane->Flags & ImGuiWindowFlags_NoScrollWithMouse) != 0) continue;
    canScroll = true;
    // Several moves can come between two frames.
    const float from = pane->ScrollTarget[axis] < FLT_MAX && pane->ScrollTargetCenterRatio[axis] == 0
                           ? pane->ScrollTarget[axis]
                           : pane->Scroll[axis];
    const float to = std::clamp(from + by[axis], 0.0F, pane->ScrollMax[axis]);
    if (to == from) continue;
    if (axis == 1) {
      ImGui::SetScrollY(pane, to);
    } else {
      ImGui::SetScrollX(pane, to);
    }
    break;
  }
  return canScroll;
}

void Window::releaseGraphics() {
  rects_.reset();
  ImGui_ImplOpenGL3_DestroyDeviceObjects();
}

}  // namespace impact
