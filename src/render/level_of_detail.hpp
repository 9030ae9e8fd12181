#pragma once

#include <span>
#include <vector>

#include "profile/span_store.hpp"

namespace impact {

/// Something to draw in one row of a flame chart, in pixels from its left edge.
struct Bar {
  float left = 0;
  float right = 0;
  /// For a merged bar, the first of its spans.
  const Span* span = nullptr;
  /// Whether it stands for spans that are too narrow to draw one by one.
  bool merged = false;
};

/// Appends the bars that show a row across `view`: at most one for each pixel, found in time that
/// grows with the pixels and only as the logarithm of the spans.
void appendBars(std::span<const Span> row, Interval view, float width, std::vector<Bar>& bars);

}  // namespace impact
