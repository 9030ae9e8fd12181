#include "formats/trace/trace_thread.hpp"

namespace impact {
namespace {

/// A pair of `B` and `E` holds an `X` with the same ends.
constexpr std::uint32_t kRankOfWholes = 1U << 31U;
constexpr const char* kNoLength = "Spans left out because they have no length";

}  // namespace

void TraceThread::addEdge(Edge edge) {
  lastTime_ = std::max(lastTime_, edge.time);
  if (edge.begins ? builder_->admitSpans(1, 0) : order_ < kRankOfWholes) edges_.add(edge);
}

void TraceThread::addWhole(Interval time, NameId name, bool exact) {
  lastTime_ = std::max(lastTime_, time.end);
  if (builder_->admitSpans(1, 0)) addSlice(time, kRankOfWholes + order_++, name, exact);
}

void TraceThread::addSlice(Interval time, std::uint32_t rank, NameId name, bool exact) {
  if (time.length() <= 0) {
    builder_->repaired(kNoLength);
  } else {
    slices_.add({time, rank, static_cast<std::uint32_t>(name) & (kRankOfWholes - 1), exact ? 1U : 0U});
  }
}

void TraceThread::closeTop(std::int64_t time) {
  const Edge& top = open_.back();
  addSlice({top.time, time}, top.order, top.name, top.exact);
  --openByName_[top.name];
  open_.pop_back();
}

/// Of the edges at one time, ends come first, but for those that end a span without length.
void TraceThread::matchTie(std::vector<Edge>& tie) {
  const std::int64_t time = tie.front().time;
  ankerl::unordered_dense::map<NameId, int> ends;
  std::vector<Edge> begins;
  int unnamed = 0;
  for (const Edge& edge : tie) {
    if (edge.begins) {
      begins.push_back(edge);
    } else if (edge.name != NameId::None) {
      ++ends[edge.name];
    } else if (begins.empty()) {
      ++unnamed;
    } else {
      begins.pop_back();
      builder_->repaired(kNoLength);
    }
  }
  const auto takeOne = [](auto& left) {
    if (left <= 0) return false;
    --left;
    return true;
  };
  const auto takeEnd = [&](NameId name) {
    const auto end = ends.find(name);
    return end != ends.end() && takeOne(end->second);
  };
  const auto closeMatching = [&] {
    while (!open_.empty() && (takeEnd(open_.back().name) || takeOne(unnamed))) closeTop(time);
  };
  closeMatching();
  builder_->repaired(kNoLength, static_cast<std::int64_t>(
                                    std::erase_if(begins, [&](const Edge& edge) { return takeEnd(edge.name); })));
  for (const auto& [name, count] : ends) {
    while (count > 0 && openByName_[name] > 0) {
      builder_->repaired("Spans without an end, closed with their parent or at the thread's last event");
      closeTop(time);
      closeMatching();
    }
    unnamed += count;
  }
  builder_->repaired("End events ignored because they match no open span", unnamed);
  for (const Edge& edge : begins) ++openByName_[open_.emplace_back(edge).name];
}

Work TraceThread::build(std::string title, std::int64_t origin) {
  Pace pace;
  edges_.seal();
  for (std::vector<Edge> tie; !edges_.empty(); tie.clear()) {
    do {
      tie.push_back(edges_.pop());
    } while (!edges_.empty() && edges_.top().time == tie.front().time);
    const Edge& edge = tie.front();
    if (tie.size() == 1 && edge.begins) {
      ++openByName_[open_.emplace_back(edge).name];
    } else if (tie.size() == 1 && !open_.empty() && (edge.name == NameId::None || edge.name == open_.back().name)) {
      closeTop(edge.time);
    } else {
      matchTie(tie);
    }
    if (pace.due()) co_yield {};
  }
  builder_->repaired("Spans without an end, closed with their parent or at the thread's last event", std::ssize(open_));
  while (!open_.empty()) closeTop(lastTime_);

  SpanStore& spans = builder_->addThread(std::move(title));
  slices_.seal();
  for (std::vector<std::int64_t> ends; !slices_.empty() && builder_->admitSpans(0, ends.size());) {
    Slice slice = slices_.pop();
    while (!ends.empty() && ends.back() <= slice.time.start) ends.pop_back();
    if (!ends.empty() && slice.time.end > ends.back()) {
      builder_->repaired("Spans cut short at the end of a span that they overlap without nesting");
      slice.time.end = ends.back();
    }
    spans.add(ends.size(), Span({slice.time.start - origin, slice.time.end - origin}, static_cast<NameId>(slice.name),
                                slice.exact != 0));
    ends.push_back(slice.time.end);
    if (pace.due()) co_yield {};
  }
}

}  // namespace impact
