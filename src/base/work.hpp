#pragma once

#include <coroutine>
#include <cstdlib>
#include <utility>

#include "base/deadline.hpp"

namespace impact {

/// Long work, written as a coroutine that says `co_yield {}` wherever it can stop for a while.
class [[nodiscard]] Work {
 public:
  struct Pause {};

  // NOLINTBEGIN(readability-identifier-naming): the language chooses these names
  struct promise_type {
    Work get_return_object() { return Work(std::coroutine_handle<promise_type>::from_promise(*this)); }
    static std::suspend_always initial_suspend() { return {}; }
    static std::suspend_always final_suspend() noexcept { return {}; }
    static std::suspend_always yield_value(Pause /*pause*/) { return {}; }
    static void return_void() {}
    static void unhandled_exception() { std::abort(); }
  };
  // NOLINTEND(readability-identifier-naming)

  Work(Work&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  Work& operator=(Work&&) = delete;
  ~Work() {
    if (handle_) handle_.destroy();
  }

  /// Runs to the next pause. Returns whether there is more to do.
  bool step() {
    if (!handle_.done()) handle_.resume();
    return !handle_.done();
  }

  /// Returns whether the work is finished.
  bool runUntil(Deadline& deadline) {
    while (step()) {
      if (deadline.passed()) return false;
    }
    return true;
  }

 private:
  explicit Work(std::coroutine_handle<promise_type> handle) : handle_(handle) {}

  std::coroutine_handle<promise_type> handle_;
};

/// Tells a loop of small steps when to pause.
class Pace {
 public:
  bool due() { return ++steps_ % kStepsPerPause == 0; }

 private:
  static constexpr unsigned kStepsPerPause = 2048;
  unsigned steps_ = 0;
};

}  // namespace impact
