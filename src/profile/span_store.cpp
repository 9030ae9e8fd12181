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

void SpanStore::keep(Interval time) {
  size_ = capacity_ = 0;
  for (std::vector<Span>& row : rows_) {
    const auto from = [&](Time start) { return std::ranges::lower_bound(row, start, {}, &Span::start); };
    row = std::vector<Span>(from(time.start), from(std::max(time.start, time.end)));
    size_ += row.size();
    capacity_ += row.capacity();
  }
  while (!rows_.empty() && rows_.back().empty()) rows_.pop_back();
}

bool SpanStore::catchUp(const SpanStore& other, std::size_t most) {
  rows_.resize(other.depth());
  for (std::size_t depth = 0; depth < rows_.size() && most > 0; ++depth) {
    std::vector<Span>& row = rows_[depth];
    const std::span<const Span> rest = other.row(depth).subspan(row.size());
    const std::span<const Span> taken = rest.first(std::min(most, rest.size()));
    capacity_ -= row.capacity();
    row.reserve(row.size() + rest.size());
    capacity_ += row.capacity();
    row.insert(row.end(), taken.begin(), taken.end());
    size_ += taken.size();
    most -= taken.size();
  }
  return size_ == other.size_;
}

void SpanStore::relocate(Time by, std::span<const NameId> newIds) {
  for (std::vector<Span>& row : rows_) {
    for (Span& span : row) {
      const NameId name = newIds.empty() ? span.name() : newIds[indexOf(span.name())];
      span = Span({span.start() + by, span.end() + by}, name, span.exact());
    }
  }
}

const Span* SpanCursor::next(Time limit) {
  for (;; ends_.pop_back()) {
    const std::size_t depth = ends_.size();
    if (depth < taken_.size() && taken_[depth] < spans_->row(depth).size()) {
      const Span& span = spans_->row(depth)[taken_[depth]];
      if (span.start() < (depth == 0 ? limit : ends_.back())) {
        ++taken_[depth];
        ends_.push_back(span.end());
        return &span;
      }
    }
    if (depth == 0) return nullptr;
  }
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
