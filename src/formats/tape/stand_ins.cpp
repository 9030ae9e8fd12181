#include "formats/tape/stand_ins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "formats/tape/credentials.hpp"

namespace impact::tape {
namespace {

/// Past this many letters, a typed text gets the same stand-in for each kind of letter.
constexpr std::size_t kMaxToldApart = 256;
/// `{"alg":"none"}` and `{"sub":"0","exp":4102444800}`, for an app that reads its token.
constexpr std::string_view kWebTokenStart = "eyJhbGciOiJub25lIn0.eyJzdWIiOiIwIiwiZXhwIjo0MTAyNDQ0ODAwfQ.";

std::string_view standInsLike(unsigned char letter) {
  if (std::isdigit(letter) != 0) return "0123456789";
  if (std::isupper(letter) != 0) return "XYZWVUTSRQ";
  // These are the same in a URL.
  return std::ispunct(letter) != 0 || letter == ' ' ? "*!~" : "xyzwvutsrq";
}

/// As `Url.percentEncode` does.
std::string percentEncoded(std::string_view text) {
  std::string encoded;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool stays = std::isalnum(byte) != 0 || std::string_view("-_.!~*'()").find(letter) != std::string_view::npos;
    encoded += stays ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return encoded;
}

}  // namespace

std::string StandIns::ofTyped(std::string_view typed) {
  std::string standIn;
  for (std::size_t at = 0, end = 0; at < typed.size(); at = end) {
    for (end = at + 1; end < typed.size() && (static_cast<unsigned char>(typed[end]) & 0xC0U) == 0x80U;) ++end;
    const std::string_view choices = standInsLike(static_cast<unsigned char>(typed[at]));
    if (at >= kMaxToldApart) {
      standIn += choices.front();
      continue;
    }
    auto& known = following_[std::string(typed.substr(0, at))];
    const auto taken = std::ranges::count_if(
        known, [&](const auto& other) { return choices.find(other.second.front()) != std::string_view::npos; });
    // JavaScript counts a letter of four bytes as two.
    const std::string fresh(end - at == 4 ? 2 : 1, choices[static_cast<std::size_t>(taken) % choices.size()]);
    standIn += known.try_emplace(std::string(typed.substr(at, end - at)), fresh).first->second;
  }
  standIns_.try_emplace(std::string(typed), standIn);
  return standIn;
}

const std::string& StandIns::ofCredential(std::string_view secret) {
  const auto [entry, isNew] = standIns_.try_emplace(std::string(secret));
  std::string& standIn = entry->second;
  if (!isNew) return standIn;
  std::size_t serial = standIns_.size();
  standIn = isWebToken(secret) ? std::string(kWebTokenStart) + std::string(kLeastSpreadLength, '0') : entry->first;
  for (std::size_t at = standIn.size(); at-- > (isWebToken(secret) ? kWebTokenStart.size() : 0);) {
    if (standIn[at] == '-' || standIn[at] == '.') continue;
    standIn[at] = static_cast<char>('0' + (serial % 10));
    serial /= 10;
  }
  spread(entry->first, standIn);
  return standIn;
}

void StandIns::spread(const std::string& secret, const std::string& standIn) {
  if (secret.size() < kLeastSpreadLength) return;
  for (const auto& form : {std::pair(secret, standIn), std::pair(percentEncoded(secret), percentEncoded(standIn))}) {
    auto& alike = spread_[form.first.substr(0, kLeastSpreadLength)];
    const auto shorter =
        std::ranges::find_if(alike, [&](const auto& one) { return one.first.size() < form.first.size(); });
    if (std::ranges::find(alike, form) == alike.end()) alike.insert(shorter, form);
  }
}

std::string StandIns::replacedIn(std::string_view text) const {
  if (spread_.empty()) return std::string(text);
  std::string replaced;
  while (!text.empty()) {
    const std::pair<std::string, std::string>* found = nullptr;
    if (const auto alike = spread_.find(text.substr(0, kLeastSpreadLength)); alike != spread_.end()) {
      const auto match =
          std::ranges::find_if(alike->second, [&](const auto& one) { return text.starts_with(one.first); });
      if (match != alike->second.end()) found = &*match;
    }
    replaced.append(found != nullptr ? std::string_view(found->second) : text.substr(0, 1));
    text.remove_prefix(found != nullptr ? found->first.size() : 1);
  }
  return replaced;
}

}  // namespace impact::tape
