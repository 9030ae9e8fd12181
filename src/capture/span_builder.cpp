#include "capture/span_builder.hpp"

namespace impact {

void SpanBuilder::hold(std::span<const NameId> frames, Time until) {
  if (until <= now_) return;
  std::size_t same = 0;
  while (same < frames.size() && exact_ + same < open_.size() && open_[exact_ + same].name == frames[same]) ++same;
  closeTo(exact_ + same);
  for (const NameId name : frames.subspan(same)) open_.push_back({name, now_, false});
  now_ = until;
}

void SpanBuilder::enter(NameId name, Time time) {
  closeTo(exact_);
  extend(time);
  open_.push_back({name, now_, true});
  ++exact_;
}

void SpanBuilder::exit(Time time) {
  closeTo(exact_);
  extend(time);
  if (exact_ > 0) closeTo(--exact_);
}

void SpanBuilder::finish(Time time) {
  closeTo(exact_);
  extend(time);
  closeTo(exact_ = 0);
}

void SpanBuilder::closeTo(std::size_t depth) {
  for (; open_.size() > depth; open_.pop_back()) {
    const Open& top = open_.back();
    spans_->add(open_.size() - 1, Span({top.start, now_}, top.name, top.exact));
  }
}

}  // namespace impact
