/// The overlay, as JavaScript sees it.
#include <emscripten/bind.h>

#include "advice/spoken.hpp"
#include "wasm/engine.hpp"
#include "wasm/window.hpp"

namespace impact {

EMSCRIPTEN_DECLARE_VAL_TYPE(ShownTexts);

class Screen {
 public:
  /// Needs the module's `canvas`. The engine must outlive it.
  explicit Screen(Engine& engine) : engine_(&engine), window_(Window::open()) {}

  /// False without WebGL2, and then nothing else may be called.
  [[nodiscard]] bool opened() const { return window_ != nullptr; }

  void setDark(bool dark) { window_->overlay.dark = dark; }
  void setStatus(const Js<Status>& status) { static_cast<Status&>(host_) = status.get(); }

  Js<Chosen> chosen() {
    followDocument();
    return Js(window_->overlay.view.named(engine_->shown().profile));
  }

  void choose(const Js<Chosen>& chosen) {
    followDocument();
    window_->overlay.view = ui::View::of(chosen.get(), engine_->shown().profile);
  }

  /// A finger gets tooltips only once it has rested.
  void pointer(bool inside, bool shiftHeld, bool withTooltips) {
    window_->painter.withTooltips = withTooltips;
    window_->pointerInside = inside;
    host_.shiftHeld = shiftHeld;
  }

  void doubleClick() { host_.doubleClicked = true; }
  /// In notches. GLFW's own wheel events lose the sideways part. What does not scroll may zoom.
  void wheel(float right, float down) const {
    if (!scrollBy(kPixelsPerNotch * right, kPixelsPerNotch * down)) ImGui::GetIO().AddMouseWheelEvent(-right, -down);
  }
  /// In CSS pixels. Returns whether what is under the pointer can scroll that way.
  [[nodiscard]] bool scrollBy(float right, float down) const {
    return Window::scrollBy(ImVec2(right, down) * window_->painter.scale);
  }
  void pinch(double factor) { host_.pinch *= factor; }
  void setListing(const Js<Listing>& listing) {
    host_.listing = listing.get();
    ++host_.listings;
  }
  Js<Spoken> spoken() {
    Deadline deadline = Deadline::after(kSpeakingMs);
    return Js(spokenOf(engine_->shown().analysis, deadline));
  }
  std::string about(const std::string& function) {
    Deadline deadline = Deadline::after(kSpeakingMs);
    return aboutFunction(engine_->shown().analysis, function, deadline);
  }
  void type(const Js<Typed>& typed) { window_->painter.typed.push_back(typed.get()); }
  void releaseGraphics() { window_->releaseGraphics(); }

  Js<Drawn> draw(int width, int height, float scale) {
    Drawn drawn;
    followDocument();
    drawn.again = window_->draw(engine_->shown().analysis, host_, width, height, scale);
    drawn.commands = std::exchange(window_->painter.commands, {});
    const ui::Overlay& overlay = window_->overlay;
    drawn.gripWidth = static_cast<int>(overlay.grip.x / scale);
    drawn.gripHeight = static_cast<int>(overlay.grip.y / scale);
    if (ImGui::GetMouseCursor() == ImGuiMouseCursor_Hand) drawn.cursor = Cursor::Pointer;
    drawn.dark = overlay.dark;
    drawn.panel = overlay.view.panel;
    drawn.target = engine_->shown().profile.names[overlay.view.target].text;
    drawn.showsGrowth = overlay.view.panel == Panel::Findings && overlay.view.scale > 1 && host_.file == nullptr;
    drawn.fields = window_->painter.fields;
    return Js(drawn);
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
  static constexpr double kSpeakingMs = 3;
  static constexpr float kPixelsPerNotch = 100;

  void followDocument() {
    static_cast<Documents&>(host_) = engine_->documents();
    const int documents = host_.documents;
    if (std::exchange(documents_, documents) != documents)
      window_->overlay.startOver(engine_->shown().profile, host_.file != nullptr);
  }

  int documents_ = 0;
  Engine* engine_;
  ui::HostState host_;
  std::unique_ptr<Window> window_;
};

}  // namespace impact

EMSCRIPTEN_BINDINGS(screen) {
  using namespace impact;
  emscripten::register_type<ShownTexts>("{ text: string; x: number; y: number; width: number; height: number }[]");
  REGISTER_PROTOCOL_TYPE(overlay, Status);
  REGISTER_PROTOCOL_TYPE(overlay, Chosen);
  REGISTER_PROTOCOL_TYPE(overlay, Drawn);
  REGISTER_PROTOCOL_TYPE(overlay, Typed);
  REGISTER_PROTOCOL_TYPE(overlay, Spoken);
  REGISTER_PROTOCOL_TYPE(source, Listing);
  emscripten::class_<Screen>("Screen")
      .constructor<Engine&>()
      .function("opened", &Screen::opened)
      .function("setDark", &Screen::setDark)
      .function("setStatus", &Screen::setStatus)
      .function("chosen", &Screen::chosen)
      .function("choose", &Screen::choose)
      .function("pointer", &Screen::pointer)
      .function("doubleClick", &Screen::doubleClick)
      .function("wheel", &Screen::wheel)
      .function("type", &Screen::type)
      .function("releaseGraphics", &Screen::releaseGraphics)
      .function("scrollBy", &Screen::scrollBy)
      .function("pinch", &Screen::pinch)
      .function("setListing", &Screen::setListing)
      .function("spoken", &Screen::spoken)
      .function("about", &Screen::about)
      .function("draw", &Screen::draw)
      .function("shown", &Screen::shown);
}
