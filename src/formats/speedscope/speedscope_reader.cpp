/// speedscope's own format: shared frames, and profiles that are evented or sampled.
#include <fmt/format.h>

#include "formats/common/limits.hpp"
#include "formats/common/numbers.hpp"
#include "formats/common/stack_samples.hpp"

namespace impact {
namespace {

/// 0 for the units that are not times.
std::optional<double> nanosecondsPer(std::string_view unit) {
  if (unit == "none" || unit == "bytes") return 0;
  double length = 1;
  for (const std::string_view name : {"nanoseconds", "microseconds", "milliseconds", "seconds"}) {
    if (unit == name) return length;
    length *= 1000;
  }
  return std::nullopt;
}

/// One of the file's profiles. An event is a stack that holds until the next event.
struct Part {
  explicit Part(Builder& builder) : samples(builder) {}

  std::string name;
  std::string unit = "none";
  StackSamples samples;
  std::vector<std::uint32_t> stack;
  std::optional<double> start;
  double reached = 0;
};

class SpeedscopeReader : public JsonFormat {
 public:
  explicit SpeedscopeReader(Builder& builder) : builder_(&builder) {}

  [[nodiscard]] bool recognised() const override { return recognised_; }

  void open(JsonPath path) override {
    recognised_ |= matches(path, {"profiles"}) || matches(path, {"shared", "frames"});
    if (matches(path, {"profiles", ""})) parts_.emplace_back(*builder_);
    if (parts_.size() > limits::kThreads) builder_->fail(limits::tooManyThreads());
    if (matches(path, {"shared", "frames", ""})) declared_ = {};
    if (matches(path, {"profiles", "", "events", ""})) event_ = {};
  }

  void value(JsonPath path, JsonValue value) override {
    if (matches(path, {"shared", "frames", "", "name"})) declared_.name = value.text;
    if (matches(path, {"shared", "frames", "", "file"})) declared_.file = value.text;
    if (matches(path, {"shared", "frames", "", "line"}))
      declared_.line = static_cast<std::int64_t>(std::clamp(parseNumber(value.text).value_or(0), 0.0, 0x1p53));
    if (path.size() < 3 || path[0] != "profiles" || !path[1].empty()) return;
    Part& part = parts_.back();
    const JsonPath rest = path.subspan(2);
    if (matches(rest, {"samples", "", ""})) {
      part.stack.push_back(frameOf(value));
      if (part.stack.size() > limits::kDepth) builder_->fail(limits::tooDeep());
    } else if (matches(rest, {"weights", ""})) {
      const double weight = parseNumber(value.text).value_or(-1);
      if (weight < 0) refuse(fmt::format("weight {} is not a number, 0 or more", part.samples.weights.size() + 1));
      if (part.samples.weights.size() > limits::kSpans) builder_->fail(limits::tooManySpans());
      part.samples.weights.push_back(weight);
    } else if (rest.size() == 3 && rest[0] == "events") {
      if (rest[2] == "type") event_.type = value.text;
      if (rest[2] == "at") event_.at = parseNumber(value.text);
      if (rest[2] == "frame") event_.frame = frameOf(value);
    } else if (matches(rest, {"name"})) {
      part.name = value.text;
    } else if (matches(rest, {"unit"})) {
      part.unit = value.text;
    }
  }

  void close(JsonPath path) override {
    if (matches(path, {"shared", "frames", ""})) {
      const std::string source = sourceOf(declared_.file, declared_.line);
      frames_.push_back(builder_->function(declared_.name, NameKind::Function, source, source));
    } else if (matches(path, {"profiles", "", "events", ""})) {
      addEvent(parts_.back());
    } else if (matches(path, {"profiles", "", "samples", ""})) {
      parts_.back().samples.add(std::exchange(parts_.back().stack, {}));
    } else if (matches(path, {"profiles", ""})) {
      if (parts_.back().name.empty()) parts_.back().name = fmt::format("profile {}", parts_.size());
      check(parts_.back());
    }
  }

  Work finish() override {
    if (framesUsed_ > frames_.size()) {
      builder_->fail(fmt::format("It uses frame {}, but shared.frames has only {}.", framesUsed_ - 1, frames_.size()));
    }
    if (parts_.empty() || builder_->failure()) co_return;
    const bool inCounts = nanosecondsPer(parts_.front().unit) == 0;
    const auto agrees = [&](const Part& part) { return (nanosecondsPer(part.unit) == 0) == inCounts; };
    const auto lengthOf = [&](const Part& part) { return inCounts ? 1 : *nanosecondsPer(part.unit); };
    double origin = HUGE_VAL;
    double longest = 0;
    for (const Part& part : parts_) {
      if (agrees(part) && part.start) origin = std::min(origin, *part.start * lengthOf(part));
      if (agrees(part)) longest = std::max(longest, part.samples.total() + std::abs(part.start.value_or(0)));
    }
    const double perCount = inCounts ? weighInCounts(*builder_, longest) : 1;
    for (Part& part : parts_) {
      if (!agrees(part)) {
        builder_->repaired("Profiles left out because their unit does not go with the first one's");
        continue;
      }
      const double start = part.start ? std::max(0.0, *part.start - (origin / lengthOf(part))) : 0;
      for (Work work = part.samples.build(part.name, frames_, lengthOf(part) * perCount, start); work.step();)
        co_yield {};
    }
  }

 private:
  void refuse(const std::string& what) { builder_->fail(fmt::format("In profile {}, {}.", parts_.size(), what)); }

  std::uint32_t frameOf(JsonValue value) {
    const double index = parseNumber(value.text).value_or(-1);
    if (index < 0 || index >= limits::kSpans || index != std::floor(index)) {
      refuse(fmt::format("{:.40} is not the index of a frame", value.text));
      return 0;
    }
    framesUsed_ = std::max(framesUsed_, static_cast<std::size_t>(index) + 1);
    return static_cast<std::uint32_t>(index);
  }

  void addEvent(Part& part) {
    const auto complain = [&](const char* what) { refuse(fmt::format("event {} {}", part.samples.size() + 1, what)); };
    const bool opens = event_.type == "O";
    if (!event_.at || !event_.frame || (!opens && event_.type != "C")) {
      complain("lacks its at, its frame, or a type of O or C");
    } else if (part.start && *event_.at < part.reached) {
      complain("is earlier than the one before it");
    } else if (!opens && (part.stack.empty() || part.stack.back() != *event_.frame)) {
      complain("closes a frame that is not on top of the stack");
    } else {
      if (part.start && !part.samples.weights.empty()) part.samples.weights.back() = *event_.at - part.reached;
      part.start = part.start.value_or(*event_.at);
      part.reached = *event_.at;
      if (!opens) part.stack.pop_back();
      part.samples.change(part.stack.size(), std::span(&*event_.frame, opens ? 1 : 0));
      part.samples.weights.push_back(0);
      if (opens) part.stack.push_back(*event_.frame);
    }
  }

  void check(const Part& part) {
    if (!part.stack.empty()) refuse(fmt::format("frame {} is opened and never closed", part.stack.back()));
    if (!nanosecondsPer(part.unit)) refuse(fmt::format("the unit {:.40} is not one of speedscope's", part.unit));
    if (part.samples.size() != part.samples.weights.size()) {
      refuse(fmt::format("there are {} samples and {} weights", part.samples.size(), part.samples.weights.size()));
    }
  }

  struct Event {
    std::string type;
    std::optional<double> at;
    std::optional<std::uint32_t> frame;
  };

  struct StackFrame {
    std::string name;
    std::string file;
    std::int64_t line = 0;
  };

  Builder* builder_;
  StackFrame declared_;
  bool recognised_ = false;
  std::vector<NameId> frames_;
  std::size_t framesUsed_ = 0;
  std::deque<Part> parts_;
  Event event_;
};

}  // namespace

std::unique_ptr<JsonFormat> speedscopeReader(Builder& builder) { return std::make_unique<SpeedscopeReader>(builder); }

}  // namespace impact
