#include "base/units.hpp"

#include <fmt/format.h>

#include <cmath>

namespace impact {

std::string formatTime(Time time) {
  const double ms = toMs(time);
  const double size = std::abs(ms);
  if (time == 0) return "0 ms";
  if (size < 0.9995) return fmt::format("{:.0f} µs", ms * 1000);
  if (size < 9.95) return fmt::format("{:.1f} ms", ms);
  if (size < 999.5) return fmt::format("{:.0f} ms", ms);
  return fmt::format("{:.{}f} s", ms / 1000, size < 99'995 ? 2 : 0);
}

std::string formatMargin(Time margin, Time of) {
  if (of < kMillisecond || margin >= kMillisecond) return formatTime(margin);
  return fmt::format("{:.1f} ms", std::max(0.1, toMs(margin)));
}

std::string formatNumber(double number) {
  const bool whole = std::abs(number) >= 100 && std::abs(number) < 1e18;
  return whole ? formatCount(std::llround(number)) : fmt::format("{:.3g}", number);
}

std::string formatShare(double share) {
  if (std::abs(share) < 0.0005) return "0%";
  return fmt::format("{:.{}f}%", share * 100, std::abs(share) < 0.0995 ? 1 : 0);
}

std::string formatCount(std::int64_t count) {
  std::string text = std::to_string(count);
  const std::size_t sign = count < 0 ? 1 : 0;
  for (std::size_t end = text.size(); end > sign + 3;) text.insert(end -= 3, ",");
  return text;
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", formatCount(count), noun, count == 1 ? "" : "s");
}

std::string formatBytes(double bytes) {
  constexpr double kKibi = 1024;
  if (bytes < kKibi * kKibi) return fmt::format("{:.0f} KB", bytes / kKibi);
  return fmt::format("{:.1f} MB", bytes / (kKibi * kKibi));
}

std::string formatSpeedup(double speedup) {
  if (speedup < 0.005) return "no faster";
  return speedup >= 1 ? "free" : fmt::format("{:.3g}× faster", 1 / (1 - speedup));
}

}  // namespace impact
