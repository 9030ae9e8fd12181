#pragma once

#include <imgui.h>

#include <cstdint>

namespace impact {

enum class RectStyle : std::uint8_t { Exact = 0, Sampled = 1, Merged = 2 };

/// Takes the many rectangles of flame charts, which ImGui's own lists would be slow for.
class RectSink {
 public:
  RectSink() = default;
  virtual ~RectSink() = default;
  RectSink(const RectSink&) = delete;
  RectSink& operator=(const RectSink&) = delete;
  RectSink(RectSink&&) = delete;
  RectSink& operator=(RectSink&&) = delete;

  virtual void add(ImVec2 min, ImVec2 max, ImU32 color, RectStyle style) = 0;
  /// Queues the rectangles added since the last call, under the list's current clip.
  virtual void submit(ImDrawList& list) = 0;
};

}  // namespace impact
