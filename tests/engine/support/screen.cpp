#include "support/screen.hpp"

#include <catch2/catch_test_macros.hpp>

namespace impact::test {

Screen::Screen(Profile profile) {
  Profile& live = workspace.live().profile;
  live = std::move(profile);
  ++live.generation;
  host.verifying = host.progress = host.inspecting = host.growing = -1;
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.DisplaySize = {1100, 900};
  io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
  painter.regularFont = painter.boldFont = painter.codeFont = io.Fonts->AddFontDefault();
  painter.theme = &ui::Theme::of(true);
  painter.theme->apply(1);
  painter.rects = &rects_;
}

Screen::~Screen() { ImGui::DestroyContext(); }

/// ImGui takes a frame to measure a new window, and another for each event.
void Screen::draw() {
  for (int frame = 0; frame < 3; ++frame) {
    static_cast<Documents&>(host) = workspace.documents();
    painter.shown.clear();
    Deadline never = Deadline::never();
    workspace.shown().analysis.update(never);
    ImGui::NewFrame();
    overlay.draw(painter, workspace.shown().analysis, host, never);
    ImGui::Render();
  }
}

std::string Screen::text() {
  draw();
  std::string all;
  for (const ui::ShownText& one : painter.shown) all += one.text + "\n";
  return all;
}

ui::Box Screen::find(std::string_view ending) {
  INFO(text());
  const auto found = std::ranges::find_if(painter.shown, [&](const auto& one) { return one.text.ends_with(ending); });
  REQUIRE(found != painter.shown.end());
  return found->box;
}

void Screen::click(std::string_view ending) {
  const ui::Box box = find(ending);
  ImGuiIO& io = ImGui::GetIO();
  io.AddMousePosEvent(box.min.x + 3, box.min.y + 3);
  draw();
  for (const bool down : {true, false}) io.AddMouseButtonEvent(ImGuiMouseButton_Left, down);
  draw();
  io.AddMousePosEvent(-FLT_MAX, -FLT_MAX);
  io.DeltaTime = 1;
  draw();
  io.DeltaTime = 0.01F;
}

}  // namespace impact::test
