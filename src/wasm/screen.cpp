/// The overlay, as JavaScript sees it.
#include <emscripten/bind.h>

#include "wasm/engine.hpp"
#include "wasm/window.hpp"

namespace impact {

EMSCRIPTEN_DECLARE_VAL_TYPE(Commands);
EMSCRIPTEN_DECLARE_VAL_TYPE(ShownTexts);

struct Drawn {
  /// Whether another frame is needed, even without input.
  bool again = false;
  Commands commands{emscripten::val::array()};
  /// In CSS pixels.
  float gripWidth = 0;
  float gripHeight = 0;
  bool pointing = false;
  bool typing = false;
  bool dark = true;
  int tab = 0;
};

/// The panel and the selection. An empty range is all of the time.
struct Chosen {
  int tab = 0;
  std::string point;
  std::string target;
  double startMs = 0;
  double endMs = 0;
};

class Screen {
 public:
  /// Needs the module's `canvas`. The engine must outlive it.
  explicit Screen(Engine& engine) : engine_(&engine), window_(Window::open()) {}

  /// False without WebGL2, and then nothing else may be called.
  [[nodiscard]] bool opened() const { return window_ != nullptr; }

  void restore(bool dark, int tab) {
    window_->overlay.dark = dark;
    window_->overlay.view.tab = static_cast<ui::Tab>(std::clamp(tab, 0, static_cast<int>(ui::Tab::Warnings)));
  }

  void setStatus(ui::Status status) { static_cast<ui::Status&>(engine_->host()) = std::move(status); }

  Chosen chosen() {
    followDocument();
    const ui::View& view = window_->overlay.view;
    const Interval range = view.selection.range == kAllTime ? Interval{} : view.selection.range;
    return {static_cast<int>(view.tab), view.selection.point, engine_->shown().profile.text(view.target),
            toMs(range.start), toMs(range.end)};
  }

  void choose(const Chosen& chosen) {
    followDocument();
    ui::View& view = window_->overlay.view;
    const Interval range{fromMs(chosen.startMs), fromMs(chosen.endMs)};
    if (chosen.tab >= 0) restore(window_->overlay.dark, chosen.tab);
    view.selection = {range.length() > 0 ? range : kAllTime, chosen.point};
    view.target = engine_->shown().profile.names.find(chosen.target).value_or(NameId::None);
    if (range.length() > 0) view.reveal = range;
  }

  void pointer(bool inside, bool shiftHeld) {
    window_->pointerInside = inside;
    engine_->host().shiftHeld = shiftHeld;
  }

  void doubleClick() { engine_->host().doubleClicked = true; }
  /// In notches. GLFW's own wheel events lose the sideways part.
  void wheel(float right, float down) const {
    if (opened()) ImGui::GetIO().AddMouseWheelEvent(-right, -down);
  }
  void paste(std::string text) { window_->clipboard = std::move(text); }
  void releaseGraphics() { window_->releaseGraphics(); }
  void clearRange() { window_->overlay.view.selection.range = kAllTime; }

  Drawn draw(int width, int height, float scale) {
    Drawn drawn;
    followDocument();
    drawn.again = window_->draw(engine_->shown().analysis, engine_->host(), width, height, scale);
    for (const ui::Command& command : std::exchange(window_->painter.commands, {}))
      drawn.commands.call<void>("push", command);
    const ui::Overlay& overlay = window_->overlay;
    drawn.gripWidth = overlay.grip.x / scale;
    drawn.gripHeight = overlay.grip.y / scale;
    drawn.pointing = ImGui::GetMouseCursor() == ImGuiMouseCursor_Hand;
    drawn.typing = ImGui::GetMouseCursor() == ImGuiMouseCursor_TextInput;
    drawn.dark = overlay.dark;
    drawn.tab = static_cast<int>(overlay.view.tab);
    return drawn;
  }

  /// The texts of the latest frame, with their places in CSS pixels.
  [[nodiscard]] ShownTexts shown() const {
    ShownTexts all(emscripten::val::array());
    const float scale = window_->painter.scale;
    for (const auto& [text, box] : window_->painter.shown) {
      emscripten::val one = emscripten::val::object();
      one.set("text", text);
      one.set("x", box.min.x / scale);
      one.set("y", box.min.y / scale);
      one.set("width", box.width() / scale);
      one.set("height", box.height() / scale);
      all.call<void>("push", one);
    }
    return all;
  }

 private:
  void followDocument() {
    const int documents = engine_->host().documents;
    if (std::exchange(documents_, documents) != documents) window_->overlay.startOver(engine_->shown().profile);
  }

  int documents_ = 0;
  Engine* engine_;
  std::unique_ptr<Window> window_;
};

}  // namespace impact

EMSCRIPTEN_BINDINGS(screen) {
  using namespace impact;
  emscripten::register_type<Commands>("Command[]");
  emscripten::register_type<ShownTexts>("{ text: string; x: number; y: number; width: number; height: number }[]");
  emscripten::value_object<ui::Command>("Command")
      .field("action", &ui::Command::action)
      .field("first", &ui::Command::first)
      .field("second", &ui::Command::second)
      .field("amount", &ui::Command::amount);
  emscripten::value_object<ui::Status>("Status")
      .field("paused", &ui::Status::paused)
      .field("verifying", &ui::Status::verifying)
      .field("refusal", &ui::Status::refusal)
      .field("progress", &ui::Status::progress)
      .field("notice", &ui::Status::notice)
      .field("offer", &ui::Status::offer)
      .field("canLink", &ui::Status::canLink)
      .field("standalone", &ui::Status::standalone);
  emscripten::value_object<Chosen>("Chosen")
      .field("tab", &Chosen::tab)
      .field("point", &Chosen::point)
      .field("target", &Chosen::target)
      .field("startMs", &Chosen::startMs)
      .field("endMs", &Chosen::endMs);
  emscripten::value_object<Drawn>("Drawn")
      .field("again", &Drawn::again)
      .field("commands", &Drawn::commands)
      .field("gripWidth", &Drawn::gripWidth)
      .field("gripHeight", &Drawn::gripHeight)
      .field("pointing", &Drawn::pointing)
      .field("typing", &Drawn::typing)
      .field("dark", &Drawn::dark)
      .field("tab", &Drawn::tab);
  emscripten::class_<Screen>("Screen")
      .constructor<Engine&>()
      .function("opened", &Screen::opened)
      .function("restore", &Screen::restore)
      .function("setStatus", &Screen::setStatus)
      .function("chosen", &Screen::chosen)
      .function("choose", &Screen::choose)
      .function("pointer", &Screen::pointer)
      .function("doubleClick", &Screen::doubleClick)
      .function("wheel", &Screen::wheel)
      .function("paste", &Screen::paste)
      .function("releaseGraphics", &Screen::releaseGraphics)
      .function("clearRange", &Screen::clearRange)
      .function("draw", &Screen::draw)
      .function("shown", &Screen::shown);
}
