#include "formats/common/stack_samples.hpp"

#include <numeric>

#include "formats/common/limits.hpp"
#include "profile/span_builder.hpp"

namespace impact {

void StackSamples::add(std::span<const std::uint32_t> frames) {
  const auto keep = static_cast<std::size_t>(std::ranges::mismatch(frames, latest_).in1 - frames.begin());
  change(keep, frames.subspan(keep));
}

void StackSamples::change(std::size_t keep, std::span<const std::uint32_t> added) {
  builder_->admitSpans(std::max<std::size_t>(added.size(), keep == latest_.size() ? 1 : 0), keep + added.size());
  latest_.resize(keep);
  latest_.insert(latest_.end(), added.begin(), added.end());
  added_.insert(added_.end(), added.begin(), added.end());
  changes_.push_back({static_cast<std::uint32_t>(keep), static_cast<std::uint32_t>(added.size())});
}

double StackSamples::total() const { return std::accumulate(weights.begin(), weights.end(), 0.0); }

Work StackSamples::build(std::string thread, std::span<const NameId> names, double nanosecondsPerWeight, double start) {
  if (!((start + total()) * nanosecondsPerWeight < static_cast<double>(kMaxTime) * 0.999))
    builder_->fail(limits::tooLong());
  if (builder_->failure()) co_return;
  SpanBuilder spans(builder_->addThread(std::move(thread)));
  double reached = start;
  spans.extend(std::llround(reached * nanosecondsPerWeight));
  std::vector<NameId> frames;
  for (Pace pace; !changes_.empty() && !weights.empty(); changes_.pop_front(), weights.pop_front()) {
    frames.clear();
    for (; frames.size() < changes_.front().added; added_.pop_front()) {
      frames.push_back(names.empty() ? static_cast<NameId>(added_.front()) : names[added_.front()]);
    }
    reached += weights.front();
    spans.change(changes_.front().keep, frames, std::llround(reached * nanosecondsPerWeight));
    if (pace.due()) co_yield {};
  }
  spans.finish(0);
}

double weighInCounts(Builder& builder, double total) {
  constexpr double kRoom = static_cast<double>(kMaxTime) / 2;
  Time& perCount = builder.profile.conditions.perCount;
  for (perCount = kMillisecond; perCount > 1 && total * static_cast<double>(perCount) > kRoom;) perCount /= 10;
  if (total > kRoom) builder.fail("Its counts add up to more than 2 × 10^15, which is the limit.");
  return static_cast<double>(perCount);
}

}  // namespace impact
