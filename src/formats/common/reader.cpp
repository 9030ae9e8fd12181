#include "formats/common/reader.hpp"

#include <fmt/format.h>

#include "base/sort.hpp"
#include "base/units.hpp"
#include "formats/common/limits.hpp"

namespace impact {
namespace {

bool isCompiledElm(std::string_view text) { return text.starts_with('$') && std::ranges::count(text, '$') >= 4; }

/// `$author$project$Page$Home$view` is `Page.Home.view`.
std::string elmNameOf(std::string_view text) {
  if (!isCompiledElm(text)) return std::string(text);
  std::string name(text.substr(text.find('$', text.find('$', 1) + 1) + 1));
  std::ranges::replace(name, '$', '.');
  return name;
}

/// `$mdgriffith$elm_ui$Element$el` is from `mdgriffith/elm-ui`. The app's own names have no package.
std::string packageOf(std::string_view text) {
  if (!isCompiledElm(text) || text.starts_with("$author$project$")) return {};
  std::string package(text.substr(1, text.find('$', text.find('$', 1) + 1) - 1));
  std::ranges::replace(package, '$', '/');
  std::ranges::replace(package, '_', '-');
  return package;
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
  return profile.names.intern({std::string(text), kind});
}

NameId Builder::function(std::string_view text, NameKind kind, std::string_view source, std::string_view origin) {
  Names& names = profile.names;
  if (text.empty()) text = "(unnamed)";
  if (const NameId known = names.exactly(text, kind, origin); known != NameId::None) return known;
  if (names.size() > limits::kNames) fail(limits::tooManyNames());
  Name name{.text = elmNameOf(text), .kind = kind, .source = std::string(source), .origin = packageOf(text)};
  if (const std::string_view module = name.isFunction() ? moduleOf(name.text) : ""; !module.empty()) {
    const std::string package(origin == source ? name.origin : origin);
    name.module = names.intern({.text = std::string(module), .kind = NameKind::Module, .origin = package});
  }
  if (!origin.empty()) name.origin = origin;
  return names.intern(std::move(name));
}

NameId Builder::scriptFunction(std::string_view name, std::string_view url, std::int64_t line) {
  constexpr std::size_t kMaxFileName = 80;
  const std::string source = url.empty() ? "" : sourceOf(url, line);
  const std::string place = source.substr(source.find_last_of('/') + 1, kMaxFileName);
  const std::string anonymous = url.empty() ? "(anonymous)" : "(anonymous " + place + ")";
  return function(name.empty() ? anonymous : name, NameKind::Function, source, source);
}

SpanStore& Builder::addThread(std::string name) {
  if (profile.realms.size() > limits::kThreads) fail(limits::tooManyThreads());
  profile.realms.push_back({std::move(name), RealmKind::Imported, {}});
  return profile.realms.back().spans;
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
  std::erase_if(profile.realms, [](const Realm& realm) { return realm.isImported() && realm.spans.size() == 0; });
  if (profile.conditions.capture == Capture::Imported) profile.window.start = 0;
  for (const Realm& realm : profile.realms) profile.window.end = std::max(profile.window.end, realm.spans.extent().end);

  std::vector<std::string> repairs;
  repairs.reserve(repairs_.size());
  for (const auto& [what, count] : repairs_)
    repairs.push_back(fmt::format("{}: {}.", std::string_view(what), formatCount(count)));
  sortStably(repairs);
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

std::string sourceOf(std::string_view file, std::int64_t line) {
  constexpr std::size_t kMaxLength = 300;
  file = file.substr(0, file.find_first_of("?#"));
  if (const std::size_t scheme = file.find("://"); scheme != std::string_view::npos) {
    file.remove_prefix(scheme + 3);
    file.remove_prefix(file.substr(0, file.find('/')).find_last_of('@') + 1);
  }
  file = file.substr(file.size() - std::min(file.size(), kMaxLength));
  return line > 0 ? fmt::format("{}:{}", file, line) : std::string(file);
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kSpace)));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

}  // namespace impact
