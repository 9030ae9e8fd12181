#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

#include "base/json_text.hpp"
#include "base/units.hpp"
#include "formats/common/checksum.hpp"
#include "formats/tape/entry_json.hpp"
#include "formats/tape/secrets.hpp"
#include "formats/tape/tape_format.hpp"

namespace impact::tape {
namespace {

constexpr std::string_view kHolds =
    "The tape holds the app's data: its flags, replies, port values and what was typed.";

std::string noticeOf(const Replaced& replaced) {
  constexpr std::size_t kMaxNames = 6;
  std::vector<std::string> parts;
  if (replaced.fields > 0) parts.push_back("what was typed into " + counted(replaced.fields, "password field"));
  if (replaced.credentials > 0) {
    parts.push_back(fmt::format("{} ({}{})", counted(replaced.credentials, "credential"),
                                fmt::join(replaced.names | std::views::take(kMaxNames), ", "),
                                replaced.names.size() > kMaxNames ? ", …" : ""));
  }
  if (parts.empty())
    return fmt::format("{} No password or credential was seen in it, so nothing was replaced.", kHolds);
  return fmt::format("{} Replaced by stand-ins: {}. The rest is as it was.", kHolds, fmt::join(parts, ", and "));
}

}  // namespace

WrittenTape write(std::string_view recorded, bool keepSecrets) {
  std::vector<Taped> entries;
  for (std::size_t end = 0; (end = recorded.find('\n')) != std::string_view::npos; recorded.remove_prefix(end + 1)) {
    auto [entry, fault] = parseEntry(recorded.substr(0, end));
    if (!entry) return {.error = fmt::format("Entry {} cannot be saved: {}.", entries.size() + 1, fault)};
    entries.push_back(std::move(*entry));
  }
  WrittenTape tape{.notice = fmt::format("{} Passwords and credentials are in it too, as you asked.", kHolds)};
  if (!keepSecrets) {
    const Replaced replaced = replaceSecrets(entries);
    tape.notice = noticeOf(replaced);
    tape.replaced = replaced.fields + replaced.credentials;
  }
  std::uint32_t sum = 0;
  const auto add = [&](const std::string& line) {
    sum = checksum(line, sum);
    tape.text.append(line).push_back('\n');
  };
  add(fmt::format(R"({}{},"notice":{}}})", kOpening, kVersion, jsonString(tape.notice)));
  for (const Taped& entry : entries) add(jsonOf(entry, Fields::Needed));
  add(closingLine(entries.size(), sum));
  if (tape.text.size() <= kMaxBytes) return tape;
  return {.error = fmt::format("The tape would be larger than {} MB. Reload the page, and do less.", kMaxBytes >> 20U)};
}

}  // namespace impact::tape
