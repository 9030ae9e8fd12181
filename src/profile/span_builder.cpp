#include "profile/span_builder.hpp"

namespace impact {

void SpanBuilder::hold(std::span<const NameId> frames, Time until) {
  if (until <= now_) return;
  std::size_t same = 0;
  while (same < frames.size() && exact_ + same < open_.size() && open_[exact_ + same].name == frames[same]) ++same;
  change(same, frames.subspan(same), until);
}

void SpanBuilder::change(std::size_t keep, std::span<const NameId> added, Time until) {
  closeTo(exact_ + keep);
  for (const NameId name : added) open_.push_back({name, now_, false});
  extend(until);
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

void SpanBuilder::rename(NameId name) {
  if (exact_ == 0 || open_[exact_ - 1].name == name) return;
  closeTo(exact_ - 1);
  open_.push_back({name, now_, false});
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
