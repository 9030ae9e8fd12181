#pragma once

#include <span>
#include <vector>

#include "base/time.hpp"
#include "profile/names.hpp"

namespace impact {

/// A stretch of time that one name spent on the stack, in 16 bytes. Its depth is the row that holds it.
class Span {
 public:
  /// `exact`: both ends were read from the clock, rather than inferred from samples.
  Span(Interval time, NameId name, bool exact)
      : low_(static_cast<std::uint64_t>(time.start) | (std::uint64_t{indexOf(name)} << kTimeBits)),
        high_(static_cast<std::uint64_t>(time.end) | (std::uint64_t{indexOf(name) >> kLowNameBits} << kTimeBits) |
              (exact ? kExactBit : 0)) {}

  [[nodiscard]] Time start() const { return static_cast<Time>(low_ & kTimeMask); }
  [[nodiscard]] Time end() const { return static_cast<Time>(high_ & kTimeMask); }
  [[nodiscard]] Interval time() const { return {start(), end()}; }
  [[nodiscard]] bool exact() const { return (high_ & kExactBit) != 0; }
  [[nodiscard]] NameId name() const {
    return static_cast<NameId>((low_ >> kTimeBits) | (((high_ & ~kExactBit) >> kTimeBits) << kLowNameBits));
  }

 private:
  static constexpr unsigned kTimeBits = 52;
  static constexpr unsigned kLowNameBits = 64 - kTimeBits;
  static constexpr std::uint64_t kTimeMask = (std::uint64_t{1} << kTimeBits) - 1;
  static constexpr std::uint64_t kExactBit = std::uint64_t{1} << 63U;

  std::uint64_t low_;
  std::uint64_t high_;
};

/// Spans in one row for each depth. A row is in time order, and each span lies within one of the row above.
class SpanStore {
 public:
  /// A span without length is left out.
  void add(std::size_t depth, Span span);

  /// Keeps only the spans that start in `time`, before its end. No span may straddle either end.
  void keep(Interval time);

  /// Copies up to `most` of the spans that `other` has gained since it was like this. Returns whether it then has all.
  bool catchUp(const SpanStore& other, std::size_t most);

  /// Moves every span by a time that keeps them all within [0, kMaxTime], and gives each name its new id.
  void relocate(Time by, std::span<const NameId> newIds = {});

  /// From the first span's start to the last one's end.
  [[nodiscard]] Interval extent() const {
    return rows_.empty() || rows_[0].empty() ? Interval{} : Interval{rows_[0].front().start(), rows_[0].back().end()};
  }
  [[nodiscard]] std::size_t depth() const { return rows_.size(); }
  [[nodiscard]] std::span<const Span> row(std::size_t depth) const { return rows_[depth]; }
  /// The spans of a row that end after `time`.
  [[nodiscard]] std::span<const Span> rowFrom(std::size_t depth, Time time) const;
  [[nodiscard]] const Span* at(std::size_t depth, Time time) const;

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const { return capacity_ * sizeof(Span); }

 private:
  std::vector<std::vector<Span>> rows_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

/// Hands out whole spans one at a time, parents first and in time order.
class SpanCursor {
 public:
  explicit SpanCursor(const SpanStore& spans) : spans_(&spans), taken_(spans.depth()) {}

  /// The next span, if it starts before `limit`.
  const Span* next(Time limit = kMaxTime);
  /// Of the latest span.
  [[nodiscard]] std::size_t depth() const { return ends_.size() - 1; }

 private:
  const SpanStore* spans_;
  std::vector<std::size_t> taken_;
  std::vector<Time> ends_;
};

/// Visits the spans in `range`, clipped to it, parents first and in time order, without recursion.
///
/// The visitor has `enter(NameId, Interval)`, `leave(NameId, Interval)`, and `self(NameId, Interval)`
/// for each stretch in which a span is on top.
template <typename Visitor>
void walkSpans(const SpanStore& spans, Interval range, Visitor& visitor) {
  struct Open {
    NameId name;
    Interval time;
  };
  std::vector<std::span<const Span>> unvisited;
  std::vector<Open> open;
  Time now = range.start;
  for (;;) {
    const std::size_t depth = open.size();
    if (depth == unvisited.size()) {
      unvisited.push_back(depth < spans.depth() ? spans.rowFrom(depth, range.start) : std::span<const Span>{});
    }
    std::span<const Span>& row = unvisited[depth];
    const Time limit = open.empty() ? range.end : open.back().time.end;
    const bool descends = !row.empty() && row.front().start() < limit;
    const Time next = descends ? std::max(now, row.front().start()) : limit;
    if (!open.empty() && next > now) visitor.self(open.back().name, Interval{now, next});
    now = next;

    if (descends) {
      open.push_back({row.front().name(), row.front().time().clippedTo(range)});
      row = row.subspan(1);
      visitor.enter(open.back().name, open.back().time);
    } else if (open.empty()) {
      return;
    } else {
      visitor.leave(open.back().name, open.back().time);
      open.pop_back();
    }
  }
}

}  // namespace impact
