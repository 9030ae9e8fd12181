/// What Safari's Timelines tab exports. Only its script samples are read.
#include <fmt/format.h>

#include "formats/common/limits.hpp"
#include "formats/common/numbers.hpp"
#include "formats/common/stack_samples.hpp"

namespace impact {
namespace {

/// Its timestamps and durations do not quite agree, so a shorter gap between samples is not idle time.
constexpr double kLeastIdleSeconds = 0.002;

class SafariReader : public JsonFormat {
 public:
  explicit SafariReader(Builder& builder) : builder_(&builder), samples_(builder) {}

  [[nodiscard]] bool recognised() const override { return recognised_; }

  void open(JsonPath path) override { recognised_ |= matches(path, {"recording", "sampleStackTraces"}); }

  void value(JsonPath path, JsonValue value) override {
    const auto number = [&] { return parseNumber(value.text).value_or(-1); };
    if (matches(path, {"recording", "sampleDurations", ""})) durations_.push_back(number());
    if (durations_.size() > limits::kSpans) builder_->fail(limits::tooManySpans());
    if (matches(path, {"recording", "sampleStackTraces", "", "timestamp"})) end_ = number();
    if (path.empty() ||
        !matches(path.first(path.size() - 1), {"recording", "sampleStackTraces", "", "stackFrames", ""}))
      return;
    if (path.back() == "name") frame_.name = value.text;
    if (path.back() == "url") frame_.url = value.text;
    if (path.back() == "line") frame_.line = static_cast<std::int64_t>(std::clamp(number(), 0.0, 0x1p53));
  }

  void close(JsonPath path) override {
    if (matches(path, {"recording", "sampleStackTraces", "", "stackFrames", ""})) {
      const ScriptFrame frame = std::exchange(frame_, {});
      stack_.push_back(static_cast<std::uint32_t>(builder_->scriptFunction(frame.name, frame.url, frame.line)));
      builder_->admitSpans(0, stack_.size());
    } else if (matches(path, {"recording", "sampleStackTraces", ""}) && builder_->admitEvent()) {
      // The innermost frame comes first.
      std::ranges::reverse(stack_);
      stacks_.emplace_back(end_, std::exchange(stack_, {}));
    }
  }

  Work finish() override {
    if (durations_.size() != stacks_.size() || std::ranges::any_of(durations_, [](double one) { return one < 0; })) {
      builder_->fail(fmt::format("Its {} sampleStackTraces do not each have one of sampleDurations.", stacks_.size()));
      co_return;
    }
    Pace pace;
    for (std::size_t i = 0; i < stacks_.size(); ++i) {
      const double idle = i > 0 ? stacks_[i].first - durations_[i] - stacks_[i - 1].first : 0;
      if (idle > kLeastIdleSeconds) {
        samples_.add({});
        samples_.weights.push_back(idle);
      }
      samples_.add(stacks_[i].second);
      samples_.weights.push_back(durations_[i]);
      if (pace.due()) co_yield {};
    }
    for (Work work = samples_.build("Scripts", {}, kSecond); work.step();) co_yield {};
  }

 private:
  struct ScriptFrame {
    std::string name;
    std::string url;
    std::int64_t line = 0;
  };

  Builder* builder_;
  bool recognised_ = false;
  ScriptFrame frame_;
  std::vector<std::uint32_t> stack_;
  double end_ = 0;
  /// Each with the time at which it ended, in seconds.
  std::deque<std::pair<double, std::vector<std::uint32_t>>> stacks_;
  std::deque<double> durations_;
  StackSamples samples_;
};

}  // namespace

std::unique_ptr<JsonFormat> safariReader(Builder& builder) { return std::make_unique<SafariReader>(builder); }

}  // namespace impact
