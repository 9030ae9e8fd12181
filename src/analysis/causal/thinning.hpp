#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace impact {

/// Keeps the work of replaying in proportion to the number of visits.
///
/// At thousands of messages a second, each visit's replay holds hundreds of its neighbours. Visits are replayed while
/// there is credit, in tasks, and each one earns a little. So all of an ordinary recording's are, and an evenly spread
/// sample of a flood's.
class Thinning {
 public:
  /// For the next visit: 0 to skip it, or else how many visits it stands for. The choice does not depend on that visit.
  std::int64_t next() {
    credit_ += kEarnedByVisit;
    ++waiting_;
    return credit_ > 0 ? std::exchange(waiting_, 0) : 0;
  }
  void spend(std::size_t tasks) { credit_ -= static_cast<std::int64_t>(tasks); }

 private:
  static constexpr std::int64_t kFirstCredit = 20'000;
  static constexpr std::int64_t kEarnedByVisit = 3;

  std::int64_t credit_ = kFirstCredit;
  std::int64_t waiting_ = 0;
};

}  // namespace impact
