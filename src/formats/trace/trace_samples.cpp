#include "formats/trace/trace_samples.hpp"

#include "formats/common/numbers.hpp"
#include "formats/common/stack_path.hpp"

#include "base/sort.hpp"

namespace impact {

std::uint32_t TraceSamples::indexOfFrame(std::string_view id) {
  // A tool that has only one kind of number writes the id 1 as 1.0.
  if (id.ends_with(".0") && parseNumber(id)) id.remove_suffix(2);
  const auto [entry, isNew] = indices_.emplace(id, static_cast<std::uint32_t>(names_.size()));
  if (!isNew) return entry->second;
  builder_->admitEvent();
  parents_.push_back(kNoNode);
  names_.push_back(builder_->function("(unknown)"));
  return entry->second;
}

void TraceSamples::value(JsonPath path, JsonValue value) {
  if (path.size() != 3) return;
  if (path[0] == "stackFrames") {
    const std::uint32_t frame = indexOfFrame(path[1]);
    if (path[2] == "name") names_[frame] = builder_->function(value.text);
    if (path[2] != "parent") return;
    const std::uint32_t parent = indexOfFrame(value.text);
    parents_[frame] = parent;
  } else if (path[0] == "samples") {
    if (path[2] == "ts") next_.time = parseMicroseconds(value.text);
    if (path[2] == "weight") next_.weight = std::max(0.0, parseNumber(value.text).value_or(0));
    if (path[2] == "tid") next_.thread = value.text;
    if (path[2] == "sf") next_.frame = value.text;
  }
}

void TraceSamples::close(JsonPath path) {
  if (!matches(path, {"samples", ""})) return;
  Sample sample = std::exchange(next_, {});
  if (!sample.time || sample.frame.empty()) {
    builder_->repaired("Samples left out for want of a ts or an sf");
  } else if (builder_->admitEvent()) {
    extent_ = {std::min(extent_.start, *sample.time), std::max(extent_.end, *sample.time)};
    weighed_ &= sample.weight.has_value();
    weight_ += sample.weight.value_or(0);
    threads_[sample.thread].push_back(std::move(sample));
  }
}

Work TraceSamples::build(std::int64_t origin, bool mayCount) {
  const bool counts = mayCount && weighed_ && !threads_.empty();
  const double scale = counts ? weighInCounts(*builder_, weight_) : 1;
  Pace pace;
  for (auto& [thread, all] : threads_) {
    if (!std::ranges::is_sorted(all, {}, &Sample::time)) sortStably(all, {}, &Sample::time);
    for (const Sample& sample : all) indexOfFrame(sample.frame);
    StackSamples samples(*builder_);
    StackPath path(parents_, names_);
    double gap = kMillisecond;
    for (std::size_t i = 0; i < all.size() && !builder_->failure(); ++i) {
      if (!path.moveTo(indexOfFrame(all[i].frame), samples))
        builder_->fail("The parents of stack frame " + all[i].frame.substr(0, 40) + " go round in a circle.");
      // The last lasts as long as the one before it.
      if (i + 1 < all.size()) gap = static_cast<double>(all[i + 1].time.value_or(0) - all[i].time.value_or(0));
      samples.weights.push_back(counts ? all[i].weight.value_or(0) : gap);
      if (pace.due()) co_yield {};
    }
    const auto start = static_cast<double>(counts ? 0 : all.front().time.value_or(0) - origin);
    for (Work work = samples.build("tid " + thread + ", sampled", {}, scale, start); work.step();) co_yield {};
  }
}

}  // namespace impact
