#include "profile/span_store.hpp"

namespace impact {

void SpanStore::add(std::size_t depth, Span span) {
  if (span.end() <= span.start()) return;
  if (depth >= rows_.size()) rows_.resize(depth + 1);
  std::vector<Span>& row = rows_[depth];
  if (row.size() == row.capacity()) {
    // Doubling would leave up to half of the memory budget unused.
    capacity_ -= row.capacity();
    row.reserve(row.size() + (row.size() / 8) + 4);
    capacity_ += row.capacity();
  }
  row.push_back(span);
  ++size_;
}

void SpanStore::dropBefore(Time time) {
  size_ = capacity_ = 0;
  for (std::vector<Span>& row : rows_) {
    const auto kept = std::ranges::partition_point(row, [&](const Span& span) { return span.start() < time; });
    row = std::vector<Span>(kept, row.end());
    size_ += row.size();
    capacity_ += row.capacity();
  }
  while (!rows_.empty() && rows_.back().empty()) rows_.pop_back();
}

std::span<const Span> SpanStore::rowFrom(std::size_t depth, Time time) const {
  const std::vector<Span>& row = rows_[depth];
  return {std::ranges::partition_point(row, [&](const Span& span) { return span.end() <= time; }), row.end()};
}

const Span* SpanStore::at(std::size_t depth, Time time) const {
  if (depth >= rows_.size()) return nullptr;
  const std::span<const Span> rest = rowFrom(depth, time);
  return !rest.empty() && rest.front().start() <= time ? rest.data() : nullptr;
}

}  // namespace impact
