/// Draws the overlay with ImGui alone, and clicks on what it shows.
#pragma once

#include "ui/shell/overlay.hpp"

namespace impact::test {

class Screen {
 public:
  /// The profile is the workspace's recording.
  explicit Screen(Profile profile = {});
  ~Screen();
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;

  /// Of the texts in view, each on a line of its own.
  std::string text();
  /// Where the first text is that ends so.
  ui::Box find(std::string_view ending);
  void click(std::string_view ending);

  Workspace workspace;
  ui::HostState host;
  ui::Overlay overlay;
  ui::Painter painter;

 private:
  struct NoRects final : RectSink {
    void add(ImVec2 /*min*/, ImVec2 /*max*/, ImU32 /*color*/, RectStyle /*style*/) override {}
    void submit(ImDrawList& /*list*/) override {}
  };

  void draw();

  NoRects rects_;
};

}  // namespace impact::test
