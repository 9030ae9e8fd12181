/// What Safari's Timelines tab exports. Only its script samples are read.
#include <fmt/format.h>

#include "formats/common/limits.hpp"
#include "formats/common/numbers.hpp"
#include "formats/common/stack_samples.hpp"

namespace impact {
namespace {

/// Its timestamps and durations do not quite agree, so a shorter gap between samples is not idle time.
constexpr double kLeastIdleSeconds = 0.002;

/// The rest of a path that leads into a list of stack traces. An older export has one list, and a newer one has one for
/// each target.
JsonPath withinTraces(JsonPath path) {
  if (path.size() > 2 && matches(path.first(2), {"recording", "sampleStackTraces"})) return path.subspan(2);
  if (path.size() > 4 && matches(path.first(4), {"recording", "samples", "", "stackTraces"})) return path.subspan(4);
  return {};
}

class SafariReader : public JsonFormat {
 public:
  explicit SafariReader(Builder& builder) : builder_(&builder) {}

  [[nodiscard]] bool recognised() const override { return !targets_.empty(); }

  void open(JsonPath path) override {
    const bool isOldForm =
        matches(path, {"recording", "sampleStackTraces"}) || matches(path, {"recording", "sampleDurations"});
    if ((isOldForm && targets_.empty()) || matches(path, {"recording", "samples", ""})) targets_.emplace_back();
    if (targets_.size() > limits::kThreads) builder_->fail(limits::tooManyThreads());
  }

  void value(JsonPath path, JsonValue value) override {
    if (targets_.empty()) return;
    const auto number = [&] { return parseNumber(value.text).value_or(-1); };
    Target& target = targets_.back();
    if (matches(path, {"recording", "samples", "", "target", "name"}) && value.isString) target.name = value.text;
    if (matches(path, {"recording", "sampleDurations", ""}) ||
        matches(path, {"recording", "samples", "", "durations", ""})) {
      if (++durations_ > limits::kSpans) builder_->fail(limits::tooManySpans());
      target.durations.push_back(number());
    }
    const JsonPath inner = withinTraces(path);
    if (matches(inner, {"", "timestamp"})) end_ = number();
    if (inner.empty() || !matches(inner.first(inner.size() - 1), {"", "stackFrames", ""})) return;
    if (inner.back() == "name") frame_.name = value.text;
    if (inner.back() == "url") frame_.url = value.text;
    if (inner.back() == "line") frame_.line = static_cast<std::int64_t>(std::clamp(number(), 0.0, 0x1p53));
  }

  void close(JsonPath path) override {
    if (targets_.empty()) return;
    const JsonPath inner = withinTraces(path);
    if (matches(inner, {"", "stackFrames", ""})) {
      const ScriptFrame frame = std::exchange(frame_, {});
      stack_.push_back(static_cast<std::uint32_t>(builder_->scriptFunction(frame.name, frame.url, frame.line)));
      builder_->admitSpans(0, stack_.size());
    } else if (matches(inner, {""}) && builder_->admitEvent()) {
      // The innermost frame comes first.
      std::ranges::reverse(stack_);
      targets_.back().stacks.emplace_back(end_, std::exchange(stack_, {}));
    }
  }

  Work finish() override {
    double earliest = std::numeric_limits<double>::infinity();
    for (const auto& [name, stacks, durations] : targets_) {
      if (durations.size() != stacks.size() || std::ranges::any_of(durations, [](double one) { return one < 0; })) {
        builder_->fail(fmt::format("Its {} sampled stack traces do not each have a duration.", stacks.size()));
        co_return;
      }
      if (!stacks.empty()) earliest = std::min(earliest, stacks.front().first - durations.front());
    }
    Pace pace;
    for (const auto& [name, stacks, durations] : targets_) {
      StackSamples samples(*builder_);
      for (std::size_t i = 0; i < stacks.size(); ++i) {
        const double idle = stacks[i].first - durations[i] - (i > 0 ? stacks[i - 1].first : earliest);
        if (idle > kLeastIdleSeconds) {
          samples.add({});
          samples.weights.push_back(idle);
        }
        samples.add(stacks[i].second);
        samples.weights.push_back(durations[i]);
        if (pace.due()) co_yield {};
      }
      for (Work work = samples.build(name, {}, kSecond); work.step();) co_yield {};
    }
  }

 private:
  struct ScriptFrame {
    std::string name;
    std::string url;
    std::int64_t line = 0;
  };

  /// The page, or one of its workers.
  struct Target {
    std::string name = "Scripts";
    /// Each with the time at which it ended, in seconds.
    std::deque<std::pair<double, std::vector<std::uint32_t>>> stacks;
    std::deque<double> durations;
  };

  Builder* builder_;
  ScriptFrame frame_;
  std::vector<std::uint32_t> stack_;
  double end_ = 0;
  std::deque<Target> targets_;
  std::size_t durations_ = 0;
};

}  // namespace

std::unique_ptr<JsonFormat> safariReader(Builder& builder) { return std::make_unique<SafariReader>(builder); }

}  // namespace impact
