#include "formats/reader.hpp"

#include <fmt/format.h>

#include "analysis/units.hpp"
#include "formats/limits.hpp"

namespace impact {
namespace {

/// `$author$project$Page$Home$view` is `Page.Home.view`.
std::string elmNameOf(std::string_view text) {
  if (!text.starts_with('$') || std::ranges::count(text, '$') < 4) return std::string(text);
  std::string name(text.substr(text.find('$', text.find('$', 1) + 1) + 1));
  std::ranges::replace(name, '$', '.');
  return name;
}

/// The leading parts of a dotted name that begin with a capital.
std::string_view moduleOf(std::string_view name) {
  if (name.find_first_of(" (:/") != std::string_view::npos) return {};
  std::size_t end = 0;
  while (end < name.size() && name[end] >= 'A' && name[end] <= 'Z' && name.find('.', end) != std::string_view::npos) {
    end = name.find('.', end) + 1;
  }
  return name.substr(0, end > 0 ? end - 1 : 0);
}

}  // namespace

Builder::Builder() {
  profile.conditions.capture = Capture::Imported;
  profile.conditions.clockResolution = 0;
}

void Builder::fail(std::string message) {
  if (!failure_) failure_ = std::move(message);
}

void Builder::repaired(const char* what, std::int64_t count) {
  if (count > 0) repairs_[what] += count;
}

NameId Builder::name(std::string_view text, NameKind kind) {
  if (profile.names.size() > limits::kNames) fail(limits::tooManyNames());
  return names_.intern(text, kind);
}

NameId Builder::function(std::string_view text, NameKind kind) {
  if (text.empty()) text = "(unnamed)";
  if (const NameId known = names_.find(text, kind); known != NameId::None) return known;
  if (profile.names.size() > limits::kNames) fail(limits::tooManyNames());
  const std::string elmName = elmNameOf(text);
  const std::string_view module = Name{{}, kind}.isFunction() ? moduleOf(elmName) : "";
  return names_.intern(elmName, kind, module.empty() ? NameId::None : names_.intern(module, NameKind::Module));
}

SpanStore& Builder::addThread(std::string name) {
  if (profile.threads.size() >= limits::kThreads) fail(limits::tooManyThreads());
  profile.threads.push_back({std::move(name), {}});
  return profile.threads.back().spans;
}

bool Builder::admitSpans(std::size_t count, std::size_t depth) {
  if (depth > limits::kDepth) fail(limits::tooDeep());
  spans_ += count;
  if (spans_ > limits::kSpans) fail(limits::tooManySpans());
  return !failure_;
}

bool Builder::admitEvent() {
  if (++events_ > limits::kEvents) fail(limits::tooManyEvents());
  return !failure_;
}

void Builder::complete() {
  std::erase_if(profile.threads, [](const Thread& thread) { return thread.spans.size() == 0; });
  if (profile.conditions.capture == Capture::Imported) profile.window.start = 0;
  for (const Thread& thread : profile.threads)
    profile.window.end = std::max(profile.window.end, thread.spans.extent().end);

  std::vector<std::string> repairs;
  repairs.reserve(repairs_.size());
  for (const auto& [what, count] : repairs_) repairs.push_back(fmt::format("{}: {}.", what, formatCount(count)));
  std::ranges::sort(repairs);
  profile.conditions.problems.insert(profile.conditions.problems.end(), repairs.begin(), repairs.end());
}

void LineReader::feed(std::string_view bytes) {
  while (!bytes.empty() && !builder_->failure()) {
    if (std::exchange(afterReturn_, false) && bytes.front() == '\n') bytes.remove_prefix(1);
    const auto end = static_cast<std::size_t>(
        std::ranges::find_if(bytes, [](char one) { return one == '\n' || one == '\r'; }) - bytes.begin());
    partial_.append(bytes.substr(0, end));
    if (partial_.size() > limits::kLineBytes)
      builder_->fail(fmt::format("Line {} is longer than 64 MB, which is the limit.", lines_ + 1));
    if (end == bytes.size()) return;
    afterReturn_ = bytes[end] == '\r';
    bytes.remove_prefix(end + 1);
    ++lines_;
    if (const std::string_view text = trimmed(partial_); !text.empty()) line(text);
    partial_.clear();
  }
}

Work LineReader::finish() {
  afterReturn_ = false;
  feed("\n");
  return build();
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kSpace)));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

}  // namespace impact
