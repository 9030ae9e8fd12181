#pragma once

#include <span>
#include <vector>

#include "profile/span_store.hpp"

namespace impact {

/// Turns exact edges and sampled stacks, in time order, into spans.
class SpanBuilder {
 public:
  explicit SpanBuilder(SpanStore& spans) : spans_(&spans) {}

  /// The time up to which the stack is known. It never goes back.
  [[nodiscard]] Time now() const { return now_; }

  /// `frames` stood on the innermost exact span from `now()` until `until`.
  void hold(std::span<const NameId> frames, Time until);
  /// The same, for a stack given as the first `keep` of the latest frames and then `added`.
  void change(std::size_t keep, std::span<const NameId> added, Time until);
  /// The latest frames stayed until `until`.
  void extend(Time until) { now_ = std::max(now_, until); }

  void enter(NameId name, Time time);
  void exit(Time time);
  /// From `now()` on, a span of this name stands in the place of the innermost exact one.
  void rename(NameId name);
  /// Closes everything that is open.
  void finish(Time time);

 private:
  struct Open {
    NameId name;
    Time start;
    bool exact;
  };

  void closeTo(std::size_t depth);

  SpanStore* spans_;
  std::vector<Open> open_;
  /// How many of the open spans are exact. They are the outermost.
  std::size_t exact_ = 0;
  Time now_ = 0;
};

}  // namespace impact
