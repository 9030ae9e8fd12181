#pragma once

#include <cstdint>

#include "protocol/play.hpp"

namespace impact {

/// Work is summed in sixteenths of a step, so that sums are whole numbers and come out the same in any order.
inline constexpr std::int64_t kStep = 16;

/// About what each takes in Chromium, beside a step. `./dev bench work` tells how well they fit.
constexpr std::int64_t weightOf(WorkKind kind) {
  switch (kind) {
    /// An entry of a function, or a turn of a loop.
    case WorkKind::Step: return kStep;
    /// A field that a record update, `(==)` or the virtual DOM goes through by its name.
    case WorkKind::Field: return 3 * kStep;
    /// An item that native code copies or joins.
    case WorkKind::Item: return kStep;
    /// A letter that it searches, splits or changes the case of.
    case WorkKind::Letter: return kStep / 4;
    /// A call that makes a small value natively, such as a number's text.
    case WorkKind::Conversion: return 4 * kStep;
    /// A letter of JSON that is parsed or written, and one that a regular expression goes over.
    case WorkKind::Json:
    case WorkKind::Regex: return kStep;
    /// A regular expression that is made.
    case WorkKind::Pattern: return 50 * kStep;
    /// The DOM: a new element, a new or changed text, an attribute, property or style, a listener, a node put in or
    /// taken out, and a letter of Markdown's HTML.
    case WorkKind::Element: return 100 * kStep;
    case WorkKind::Text: return 80 * kStep;
    case WorkKind::Attribute:
    case WorkKind::Listener:
    case WorkKind::Move: return 60 * kStep;
    case WorkKind::Markup: return 10 * kStep;
  }
  return kStep;
}

}  // namespace impact
