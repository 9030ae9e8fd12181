/// Firefox's profiles, raw ("Gecko") and processed. Only their samples are read.
#include <fmt/format.h>

#include <numeric>

#include "formats/common/limits.hpp"
#include "formats/common/stack_path.hpp"
#include "formats/firefox/tables.hpp"

namespace impact {
namespace {

using firefox::itemAt;
using firefox::Table;

constexpr std::array kTableNames{"samples", "stackTable", "frameTable", "funcTable", "sources"};
/// After a gap of this many intervals, sampling had been paused.
constexpr double kLongestGap = 50;

/// A thread, or what later processed profiles share between their threads.
struct TableSet {
  std::string name;
  std::string process;
  /// An index into the reader's start times.
  std::size_t clock = 0;
  std::map<std::string, Table, std::less<>> tables;
  std::vector<std::string> strings;
};

struct StackTable {
  std::vector<std::uint32_t> parents;
  std::vector<NameId> names;
};

class FirefoxReader : public JsonFormat {
 public:
  explicit FirefoxReader(Builder& builder) : builder_(&builder) {}

  [[nodiscard]] bool recognised() const override { return interval_.has_value(); }

  void open(JsonPath path) override {
    const JsonPath rest = inProcess(path);
    if (rest.empty() && !unwrapped(path).empty()) starts_.push_back(0);
    if (rest.empty()) processes_.push_back(starts_.size() - 1);
    if (matches(rest, {"threads", ""})) threads_.push_back({.clock = processes_.back()});
    if (std::max(threads_.size(), starts_.size()) > limits::kThreads) builder_->fail(limits::tooManyThreads());
  }

  void value(JsonPath path, JsonValue value) override {
    if (matches(unwrapped(path), {"meta", "interval"})) interval_ = std::max(0.0, parseNumber(value.text).value_or(1));
    if (matches(inProcess(path), {"meta", "startTime"}))
      starts_[processes_.back()] = parseNumber(value.text).value_or(0);
    const auto [set, rest] = within(path);
    if (set == nullptr) return;
    if (matches(rest, {"name"})) set->name = value.text;
    if (matches(rest, {"processName"}) || (matches(rest, {"processType"}) && set->process.empty()))
      set->process = value.text;
    if (matches(rest, {"stringTable", ""}) || matches(rest, {"stringArray", ""})) set->strings.emplace_back(value.text);
    if (matches(rest, {"samples", "weightType"}) && value.text != "samples")
      builder_->fail(fmt::format("It is a Firefox profile that is weighed in {:.40}, and not in samples.", value.text));
    if (std::ranges::count(kTableNames, rest[0]) > 0) set->tables[rest[0]].value(rest.subspan(1), value);
  }

  void close(JsonPath path) override {
    if (inProcess(path).empty()) processes_.pop_back();
    const auto [set, rest] = within(path);
    if (set != nullptr && set->tables.contains(rest[0])) set->tables[rest[0]].close(rest.subspan(1));
  }

  Work finish() override {
    double origin = HUGE_VAL;
    for (TableSet& thread : threads_) {
      if (const auto times = timesOf(thread); !times.empty()) origin = std::min(origin, times.front());
    }
    const double epochMs = starts_.front() + origin;
    if (starts_.front() > 0 && epochMs > 0 && epochMs < 4e12)
      builder_->profile.conditions.epoch = std::llround(epochMs * 1000) * kMicrosecond;
    const StackTable common = stacksOf(shared_);
    for (TableSet& thread : threads_) {
      const StackTable own = stacksOf(thread);
      for (Work work = build(thread, own.names.empty() ? common : own, origin); work.step();) co_yield {};
    }
  }

 private:
  /// The older DevTools saved a raw profile inside an object of their own.
  static JsonPath unwrapped(JsonPath path) { return !path.empty() && path[0] == "profile" ? path.subspan(1) : path; }

  /// A raw profile holds those of its child processes.
  static JsonPath inProcess(JsonPath path) {
    path = unwrapped(path);
    while (path.size() >= 2 && path[0] == "processes" && path[1].empty()) path = path.subspan(2);
    return path;
  }

  std::pair<TableSet*, JsonPath> within(JsonPath path) {
    path = inProcess(path);
    if (path.size() > 2 && path[0] == "threads" && path[1].empty()) return {&threads_.back(), path.subspan(2)};
    if (path.size() > 1 && path[0] == "shared") return {&shared_, path.subspan(1)};
    return {};
  }

  /// In milliseconds from the start of the first process.
  std::vector<double> timesOf(TableSet& thread) const {
    std::vector<double> times = thread.tables["samples"].column("time");
    if (times.empty()) {
      times = thread.tables["samples"].column("timeDeltas");
      std::partial_sum(times.begin(), times.end(), times.begin());
    }
    for (double& time : times) time += starts_[thread.clock] - starts_.front();
    return times;
  }

  /// Code without symbols is only an address, and is left out. `update<` and `update/<` are lambdas of `update`.
  [[nodiscard]] NameId nameOf(std::string_view name, std::string_view url, double line) const {
    if (name == "(root)" || name.starts_with("0x")) return NameId::None;
    if (const std::size_t elm = name.rfind("/$"); elm != std::string_view::npos) name.remove_prefix(elm + 1);
    if (name.starts_with('$')) return builder_->function(name.substr(0, name.find_first_of("/<")));
    return builder_->scriptFunction(name, url, static_cast<std::int64_t>(std::clamp(line, 0.0, 0x1p53)));
  }

  /// A raw profile writes `name (url:line:column)`, or for a function without a name only what is in the brackets.
  [[nodiscard]] NameId nameAt(std::string_view location) const {
    const std::size_t scheme = location.find("://");
    if (scheme == std::string_view::npos) return nameOf(location, {}, 0);
    const std::size_t bracket = location.rfind(" (", scheme);
    const bool isNamed = bracket != std::string_view::npos;
    std::string_view url = location.substr(isNamed ? bracket + 2 : 0);
    url = url.substr(0, url.rfind(isNamed ? ')' : '['));
    double line = 0;
    for (int part = 0; part < 2; ++part) {
      const std::optional<double> number = parseNumber(url.substr(url.rfind(':') + 1));
      if (!number) break;
      line = *number;
      url = url.substr(0, url.rfind(':'));
    }
    return nameOf(location.substr(0, isNamed ? bracket : 0), url, line);
  }

  std::vector<NameId> framesOf(TableSet& set) {
    const std::vector<std::string>& strings = set.strings.empty() ? shared_.strings : set.strings;
    std::vector<NameId> frames;
    for (const double location : set.tables["frameTable"].column("location"))
      frames.push_back(nameAt(itemAt(strings, location, {})));

    const Table& table = set.tables["funcTable"];
    std::vector<double> files = table.column("fileName");
    const std::vector<double> sources = shared_.tables["sources"].column("filename");
    for (const double source : table.column("source")) files.push_back(itemAt(sources, source, Table::kNull));
    const std::vector<double> lines = table.column("lineNumber");
    std::vector<NameId> functions;
    for (const double name : table.column("name")) {
      const auto index = static_cast<double>(functions.size());
      functions.push_back(nameOf(itemAt(strings, name, {}), itemAt(strings, itemAt(files, index, Table::kNull), {}),
                                 itemAt(lines, index, 0.0)));
    }
    for (const double function : set.tables["frameTable"].column("func"))
      frames.push_back(itemAt(functions, function, NameId::None));
    return frames;
  }

  StackTable stacksOf(TableSet& set) {
    const std::vector<NameId> frames = framesOf(set);
    const Table& table = set.tables["stackTable"];
    std::vector<double> prefixes = table.column("prefix");
    for (const double offset : table.column("prefixOffset"))
      prefixes.push_back(offset > 0 ? static_cast<double>(prefixes.size()) - offset : Table::kNull);
    StackTable stacks;
    for (const double frame : table.column("frame")) {
      // A parent always comes first.
      const auto index = static_cast<double>(stacks.names.size());
      const double prefix = itemAt(prefixes, index, Table::kNull);
      stacks.parents.push_back(prefix >= 0 && prefix < index ? static_cast<std::uint32_t>(prefix) : kNoNode);
      stacks.names.push_back(itemAt(frames, frame, NameId::None));
    }
    return stacks;
  }

  /// Each sample holds until the next.
  Work build(TableSet& thread, const StackTable& stacks, double origin) {
    const std::vector<double> times = timesOf(thread);
    const std::vector<double> nodes = thread.tables["samples"].column("stack");
    if (times.size() != nodes.size())
      builder_->fail(
          fmt::format("Thread {:.80} has {} samples and {} times.", thread.name, nodes.size(), times.size()));
    if (times.empty()) co_return;
    const double interval = interval_.value_or(1);
    StackSamples samples(*builder_);
    StackPath path(stacks.parents, stacks.names);
    Pace pace;
    for (std::size_t i = 0; i < times.size() && !builder_->failure(); ++i) {
      const bool isKnown = nodes[i] >= 0 && nodes[i] < static_cast<double>(stacks.names.size());
      if (!isKnown && nodes[i] != Table::kNull)
        builder_->repaired("Samples left out because their stack is not declared");
      path.moveTo(isKnown ? static_cast<std::uint32_t>(nodes[i]) : kNoNode, samples);
      const double gap = i + 1 < times.size() ? std::max(0.0, times[i + 1] - times[i]) : interval;
      samples.weights.push_back(gap > kLongestGap * interval ? interval : gap);
      if (const double paused = gap - samples.weights.back(); paused > 0) {
        path.moveTo(kNoNode, samples);
        samples.weights.push_back(paused);
      }
      if (pace.due()) co_yield {};
    }
    const std::string title = thread.name + (thread.process.empty() ? "" : ", " + thread.process);
    for (Work work = samples.build(title, {}, kMillisecond, times.front() - origin); work.step();) co_yield {};
  }

  Builder* builder_;
  /// Between samples, in milliseconds.
  std::optional<double> interval_;
  /// When each process began, and which of them are being read.
  std::vector<double> starts_{0};
  std::vector<std::size_t> processes_;
  std::deque<TableSet> threads_;
  TableSet shared_;
};

}  // namespace

std::unique_ptr<JsonFormat> firefoxReader(Builder& builder) { return std::make_unique<FirefoxReader>(builder); }

}  // namespace impact
