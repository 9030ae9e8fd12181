#pragma once

#include <cstdint>

#include "protocol/play.hpp"

namespace impact {

/// Work is summed in sixteenths of a step, so that sums are whole numbers and come out the same in any order.
inline constexpr std::int64_t kStep = 16;

/// About what each takes in Chromium, beside a step. `./dev bench work` tells how well they fit.
constexpr std::int64_t weightOf(WorkKind kind) {
  switch (kind) {
    // An entry of a function, or a turn of a loop.
    case WorkKind::Step: return kStep;
    // On top of its step: a `modBy`, and a function of the virtual DOM's, which meets objects of many shapes.
    case WorkKind::Division: return 3 * kStep / 2;
    case WorkKind::Virtual: return 8 * kStep;
    // A field that a record update, `(==)` or the virtual DOM goes through by its name.
    case WorkKind::Field: return 3 * kStep;
    // A call of native code that goes through a text or an array, and then each item, letter or letter of JSON.
    case WorkKind::Native: return 100 * kStep;
    case WorkKind::Item: return 2 * kStep;
    case WorkKind::Letter: return kStep / 2;
    case WorkKind::Json:
    case WorkKind::Regex: return kStep;
    // A call that makes a small value natively, such as a number's text.
    case WorkKind::Conversion: return 8 * kStep;
    // A new regular expression, and a new element.
    case WorkKind::Pattern:
    case WorkKind::Element: return 100 * kStep;
    // The rest of the DOM: a new or changed text, an attribute, property or style, a listener, a node put in or taken
    // out, and a letter of Markdown's HTML.
    case WorkKind::Text: return 300 * kStep;
    case WorkKind::Attribute:
    case WorkKind::Listener:
    case WorkKind::Move: return 60 * kStep;
    case WorkKind::Markup: return 10 * kStep;
  }
  return kStep;
}

}  // namespace impact
