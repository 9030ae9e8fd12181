#include "render/level_of_detail.hpp"

namespace impact {
namespace {

/// Narrower spans are drawn together, this many pixels at a time.
constexpr double kCellPixels = 2;

/// Drops the spans that end by `time`. `stride` is how many went last time: at a steady density
/// the answer is near there, which saves most of a binary search's cache misses.
std::span<const Span> after(std::span<const Span> row, Time time, std::size_t& stride) {
  const auto gone = [&](const Span& span) { return span.end() <= time; };
  std::size_t low = std::min(stride, row.size());
  std::size_t high = low;
  for (std::size_t step = 1; low > 0 && !gone(row[low - 1]); step *= 2) {
    high = low - 1;
    low -= std::min(low, step);
  }
  for (std::size_t step = 1; high < row.size() && gone(row[high]); step *= 2) {
    low = high + 1;
    high = std::min(row.size(), high + step);
  }
  const std::span<const Span> between = row.subspan(low, high - low);
  stride = low + static_cast<std::size_t>(std::ranges::partition_point(between, gone) - between.begin());
  return row.subspan(stride);
}

}  // namespace

void appendBars(std::span<const Span> row, Interval view, float width, std::vector<Bar>& bars) {
  if (view.length() <= 0 || width < 1) return;
  const double perPixel = static_cast<double>(view.length()) / width;
  const Time cell = std::max<Time>(1, std::llround(perPixel * kCellPixels));
  const auto pixel = [&](Time time) {
    return static_cast<float>(std::clamp(static_cast<double>(time - view.start) / perPixel, -1.0, width + 1.0));
  };

  std::size_t stride = 0;
  row = after(row, view.start, stride);
  stride = 0;
  while (!row.empty() && row.front().start() < view.end) {
    const Span& first = row.front();
    if (first.time().length() >= cell) {
      bars.push_back({pixel(first.start()), pixel(first.end()), &first, false});
      row = row.subspan(1);
      continue;
    }
    // Cells lie on a fixed grid, so that merged bars do not flicker as the view pans.
    const std::span<const Span> rest = after(row, (first.end() + cell - 1) / cell * cell, stride);
    const Span& last = row[row.size() - rest.size() - 1];
    const float left = pixel(first.start());
    bars.push_back({left, std::max(left + 1, pixel(last.end())), &first, &last != &first});
    row = rest;
  }
}

}  // namespace impact
