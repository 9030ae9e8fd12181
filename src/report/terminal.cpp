#include "report/terminal.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/units.hpp"

namespace impact::terminal {
namespace {

bool beginsLetter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

std::size_t widthOf(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, beginsLetter));
}

/// A name ends with what tells it apart.
std::string shortened(std::string_view name) {
  if (widthOf(name) <= kMaxNameWidth) return std::string(name);
  std::size_t start = name.size();
  for (std::size_t letters = 1; letters < kMaxNameWidth; letters += beginsLetter(name[start]) ? 1U : 0U) --start;
  return "…" + std::string(name.substr(start));
}

}  // namespace

std::string amount(const Profile& profile, double length) {
  const double value = length * profile.amount(kSecond) / kSecond;
  const std::string number = std::abs(value) >= 99.95 ? formatCount(std::llround(value)) : fmt::format("{:.3g}", value);
  return profile.conditions.perCount > 0 ? number : number + " ms";
}

std::string percent(double share) { return fmt::format("{:.1f}%", 100 * share); }

Lines table(const Rows& rows) {
  std::vector<std::size_t> widths(rows.front().size() - 1);
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < widths.size(); ++i) widths[i] = std::max(widths[i], widthOf(row[i]));
  }
  Lines lines;
  for (const auto& row : rows) {
    std::string& line = lines.emplace_back("  ");
    for (std::size_t i = 0; i < widths.size(); ++i) line.append(widths[i] - widthOf(row[i]), ' ').append(row[i] + "  ");
    line += shortened(row.back());
  }
  return lines;
}

void append(Lines& lines, const Lines& more) { lines.insert(lines.end(), more.begin(), more.end()); }

std::string joined(const Lines& lines) {
  std::string text;
  for (const std::string& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      const auto byte = static_cast<unsigned char>(line[i]);
      // U+0080 to U+009F are controls too.
      const bool isHighControl = byte == 0xC2 && i + 1 < line.size() && static_cast<unsigned char>(line[i + 1]) < 0xA0;
      if (byte < ' ' || byte == 0x7F || isHighControl) {
        text += "\uFFFD";
      } else {
        text += line[i];
      }
      if (isHighControl) ++i;
    }
    text += '\n';
  }
  return text;
}

}  // namespace impact::terminal
