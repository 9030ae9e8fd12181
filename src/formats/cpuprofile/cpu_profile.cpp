#include "formats/cpuprofile/cpu_profile.hpp"

#include <fmt/format.h>

#include "formats/common/limits.hpp"
#include "formats/common/numbers.hpp"
#include "formats/common/stack_path.hpp"

namespace impact {
namespace {

struct Sample {
  Time time;
  std::uint32_t order;
  std::uint32_t node;
  auto operator<=>(const Sample&) const = default;
};

std::int64_t integerOf(JsonValue value) {
  return static_cast<std::int64_t>(std::clamp(parseNumber(value.text).value_or(-1), -0x1p53, 0x1p53));
}

}  // namespace

void CpuProfile::open(JsonPath path) {
  const bool isChild =
      !reading_.empty() && path[0] == "head" && matches(path.subspan(reading_.back().depth), {"children", ""});
  if (isChild || matches(path, {"nodes", ""}) || matches(path, {"head"})) reading_.push_back({.depth = path.size()});
}

void CpuProfile::value(JsonPath path, JsonValue value) {
  if (!reading_.empty()) {
    Reading& reading = reading_.back();
    const JsonPath rest = path.subspan(reading.depth);
    const std::string& key = rest.size() == 2 && rest[0] == "callFrame" ? rest[1] : rest[0];
    if (key == "id") reading.node.id = integerOf(value);
    if (key == "parent") reading.node.parent = integerOf(value);
    if (key == "children") reading.node.children.push_back(integerOf(value));
    if (key == "functionName") reading.function = value.text;
    if (key == "url") reading.file = sourceOf(value.text, 0);
    if (key == "selfSize")
      builder_->fail("It is a heap profile (.heapprofile), which tells memory and not time. Record a CPU profile.");
    if (key == "lineNumber") reading.line = integerOf(value);
  } else if (matches(path, {"samples", ""})) {
    samples_.push_back(integerOf(value));
  } else if (matches(path, {"timeDeltas", ""}) || matches(path, {"timestamps", ""})) {
    const std::optional<std::int64_t> time = parseMicroseconds(value.text);
    if (!time) builder_->fail(fmt::format("Item {} of {} is not a time.", times_.size() + 1, path[0]));
    timesAreDeltas_ = path[0] == "timeDeltas";
    times_.push_back(time.value_or(0));
  }
  if (std::max(samples_.size(), times_.size()) > limits::kSpans) builder_->fail(limits::tooManySpans());
}

void CpuProfile::close(JsonPath path) {
  if (reading_.empty() || reading_.back().depth != path.size()) return;
  Reading reading = std::move(reading_.back());
  reading_.pop_back();
  reading.node.name = nameOf(reading);
  if (!reading_.empty()) reading_.back().node.children.push_back(reading.node.id);
  if (builder_->admitEvent()) nodes_.push_back(std::move(reading.node));
}

NameId CpuProfile::nameOf(const Reading& reading) const {
  if (reading.function == "(root)" || reading.function == "(idle)") return NameId::None;
  return builder_->scriptFunction(reading.function, reading.file, reading.line + 1);
}

void CpuProfile::append(CpuProfile& chunk) {
  std::ranges::move(chunk.nodes_, std::back_inserter(nodes_));
  const std::size_t whole = std::min(chunk.samples_.size(), chunk.times_.size());
  builder_->repaired("Samples left out for want of a time", static_cast<std::int64_t>(chunk.samples_.size() - whole));
  samples_.insert(samples_.end(), chunk.samples_.begin(), chunk.samples_.begin() + static_cast<std::ptrdiff_t>(whole));
  times_.insert(times_.end(), chunk.times_.begin(), chunk.times_.begin() + static_cast<std::ptrdiff_t>(whole));
  if (samples_.size() > limits::kSpans) builder_->fail(limits::tooManySpans());
}

/// Returns each node's parent.
std::vector<std::uint32_t> CpuProfile::link() {
  for (std::uint32_t i = 0; i < nodes_.size(); ++i) indices_[nodes_[i].id] = i;
  std::vector<std::uint32_t> parents(nodes_.size(), kNoNode);
  for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
    for (const std::int64_t id : nodes_[i].children) {
      if (const auto child = indices_.find(id); child != indices_.end()) parents[child->second] = i;
    }
    if (nodes_[i].parent == kNoId) continue;
    if (const auto parent = indices_.find(nodes_[i].parent); parent != indices_.end()) {
      parents[i] = parent->second;
    } else {
      builder_->repaired("Frames put at the top of their stacks because their parent is not declared");
    }
  }
  return parents;
}

Work CpuProfile::build(std::string thread, Time start, Time end) {
  const auto unknown = static_cast<std::uint32_t>(nodes_.size());
  nodes_.push_back({.name = builder_->function("(unknown)")});
  const std::vector<std::uint32_t> parents = link();
  std::vector<NameId> names;
  names.reserve(nodes_.size());
  for (const Node& node : nodes_) names.push_back(node.name);

  const std::size_t count = std::min(samples_.size(), times_.size());
  builder_->repaired("Samples left out for want of a time", static_cast<std::int64_t>(samples_.size() - count));
  BlockSort<Sample> sorted;
  Pace pace;
  Time time = start;
  for (std::uint32_t i = 0; i < count; ++i) {
    const Time step = timesAreDeltas_ ? times_[i] : times_[i] - times_[std::max(i, 1U) - 1];
    if (std::abs(step) > kMaxTime || std::abs(time + step) > kMaxTime) {
      builder_->fail(limits::tooLong());
      co_return;
    }
    time += step;
    if (step < 0 && i > 0) builder_->repaired("Samples put back in the order of their times");
    const auto node = indices_.find(samples_[i]);
    if (node == indices_.end()) builder_->repaired("Samples named (unknown) because their node is not declared");
    sorted.add({time, i, node == indices_.end() ? unknown : node->second});
    if (pace.due()) co_yield {};
  }
  if (sorted.empty()) co_return;

  sorted.seal();
  const Time first = std::max<Time>(0, sorted.top().time);
  StackSamples stacks(*builder_);
  Time longest = 0;
  for (StackPath path(parents, names); !sorted.empty() && !builder_->failure();) {
    const Sample sample = sorted.pop();
    if (!path.moveTo(sample.node, stacks))
      builder_->fail(fmt::format("The parents of node {} go round in a circle.", nodes_[sample.node].id));
    // A recording that goes on for longer than any sample did was no longer sampling.
    const Time rest = end >= sample.time && end - sample.time <= longest ? end - sample.time : 0;
    const Time length = sorted.empty() ? rest : sorted.top().time - sample.time;
    longest = std::max(longest, length);
    stacks.weights.push_back(static_cast<double>(length));
    if (pace.due()) co_yield {};
  }
  for (Work work = stacks.build(std::move(thread), {}, 1, static_cast<double>(first)); work.step();) co_yield {};
}

}  // namespace impact
