#pragma once

#include <span>
#include <vector>

#include "analysis/causal/schedule.hpp"
#include "analysis/causal/visit.hpp"

namespace impact {

/// How much of the target, which is what is being made faster, lies before each moment that a replay asks about.
/// If a task of 10 ms sends a request at 4 ms, and the target ran from 2 to 7, the cuts at 4 and 10 get 2 and 5.
struct Exposure {
  /// For each of `Replay::cuts()`, the target's time in that cut's task up to the cut.
  std::vector<Time> timeBefore;
  /// The waits that are shortened too.
  std::span<const NameId> waits;
};

struct Run {
  TaskId task = kNoTask;
  Interval time;
  Time ready = 0;
};

struct Outcome {
  Interval visit;
  Time duration = 0;
  /// Whether messages were handled, or drawn, in another order than the recorded one.
  bool reordered = false;
};

/// About `count` of the tasks from `first` up to `end`: one from each equal stretch, at no regular place in it.
std::vector<TaskId> sampleOfTasks(TaskId first, TaskId end, TaskId count);

/// Runs the tasks around one visit again on the virtual clock, with a thread for each realm.
///
/// A task starts when it has been released and its thread is free. Of several that could start, the
/// one that was recorded first does, so a speedup of 0 gives back the recording. A frame is released
/// by any task that asks for it, and runs again for a task that ends after it has run.
class Replay {
 public:
  /// A visit of more tasks than this is replayed only around the chain of causes that led to its end. Where the
  /// thread was busy between those, a sample of the tasks stands for the rest.
  static constexpr TaskId kMaxTasks = 384;

  struct Cut {
    TaskId task;
    Time time;
  };

  Replay(const Schedule& schedule, const Visit& visit);

  /// In recorded order.
  [[nodiscard]] std::span<const TaskId> tasks() const { return tasks_; }
  /// How many times its own length one of `tasks()` stands for.
  [[nodiscard]] double weightOf(std::size_t index) const {
    return nodes_[index].skipped > 0 ? 1 + ratio(skippedWork_, sampledWork_) : 1;
  }
  /// The moments whose virtual times matter. The first are the ends of `tasks()`, in that order.
  [[nodiscard]] std::span<const Cut> cuts() const { return cuts_; }

  /// `trace`, if given, receives each run of each task.
  Outcome run(const Exposure& exposure, double speedup, std::vector<Run>* trace = nullptr);
  Outcome baseline(std::vector<Run>* trace = nullptr);

 private:
  static constexpr int kNone = -1;

  struct Node {
    const Task* task = nullptr;
    const Timing* timing = nullptr;
    /// Whether a task in the replay releases it. Otherwise it comes at its recorded time.
    bool caused = false;
    bool hasMessage = false;
    std::size_t thread = 0;
    int causeCut = kNone;
    int nextFrame = kNone;
    /// The tasks that wait on this one, as a linked list.
    int firstEffect = kNone;
    int nextSibling = kNone;
    /// The task that is released when this one is done.
    int follower = kNone;
    /// How long the thread stays busy after it with tasks that are left out, and how much of that is in those tasks.
    Time skipped = 0;
    Time skippedWork = 0;

    Time ready = 0;
    bool queued = false;
    bool ran = false;
  };

  struct Waiting {
    Time release;
    int node;
    auto operator<=>(const Waiting&) const = default;
  };

  struct Thread {
    /// Its first and last tasks in this replay.
    int first = kNone;
    int last = kNone;
    /// Min-heaps: tasks whose release lies ahead, and those that only wait for the thread.
    std::vector<Waiting> waiting;
    std::vector<int> runnable;
    Time now = 0;
    const Task* lastFrame = nullptr;
    Time lastFrameStart = 0;
    int lastMessage = kNone;

    [[nodiscard]] Time nextStart() const {
      if (!runnable.empty()) return now;
      return waiting.empty() ? INT64_MAX : std::max(now, waiting.front().release);
    }
  };

  void chooseTasks();
  void link();
  void linkOnThread(int earlier, int later);
  [[nodiscard]] int localIndex(TaskId task) const;
  int addCut(const Moment& moment);

  void reset();
  void enqueue(int node, Time release);
  [[nodiscard]] Time frameRelease(const Node& frame) const;
  int takeNext();
  /// The target's share of the sample's time.
  [[nodiscard]] double sampledShare(const Exposure& exposure) const;
  /// The virtual time of a cut in `node`, which started at `start`.
  [[nodiscard]] Time timeAt(int cut, const Node& node, Time start, const Exposure& exposure, double speedup) const;
  void releaseEffects(const Node& node, Time start, const Exposure& exposure, double speedup);

  const Schedule* schedule_;
  Visit visit_;
  std::vector<TaskId> tasks_;
  std::vector<Node> nodes_;
  std::vector<Cut> cuts_;
  int beginCut_ = kNone;
  int endCut_ = kNone;
  std::vector<Thread> threads_;
  /// The length of the tasks that are left out where the thread was busy, and of those that stand for them.
  Time skippedWork_ = 0;
  Time sampledWork_ = 0;
};

}  // namespace impact
