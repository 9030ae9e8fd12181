/// How the events of a page make up what a person did.
#pragma once

#include <string>
#include <string_view>

#include "base/time.hpp"

namespace impact {

/// People wait through a debounce, but not for a toast to go away.
inline constexpr Time kLongestAttendedSleep = kSecond;

/// What an action is called after its event: `typing`, `key`, `drag`, `click`.
inline std::string gestureOf(const std::string& event, bool isDrag) {
  if (isDrag) return "drag";
  if (event == "input" || event == "beforeinput") return "typing";
  if (event.starts_with("key")) return "key";
  return event == "popstate" ? "navigation" : event;
}

class Pointer {
 public:
  /// Takes each event in turn. Returns whether it is a move with a button held.
  bool drags(std::string_view event) {
    if (event == "mousedown" || event == "pointerdown") pressed_ = true;
    if (event == "mouseup" || event == "pointerup" || event == "pointercancel" || event == "click") pressed_ = false;
    return event.ends_with("move") && (pressed_ || event == "touchmove");
  }

 private:
  bool pressed_ = false;
};

}  // namespace impact
