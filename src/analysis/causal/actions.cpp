#include "analysis/causal/actions.hpp"

#include "analysis/causal/urgency.hpp"
#include "base/sort.hpp"

namespace impact {
namespace {

/// An update of a fresh page may take nearly this long whatever it does.
constexpr Time kLongUpdate = 8 * kMillisecond;
constexpr double kStartUpUrgency = 1;
constexpr double kLeastOfMean = 0.75;

const Step* firstMessageOf(const Profile& profile, const Task& task) {
  for (const Step& step : profile.stepsOf(task)) {
    if (step.role != Role::Draw) return &step;
  }
  return nullptr;
}

/// An event costs if it changes the model, which is then drawn, or if its update is long. Of equals, the last is drawn.
std::pair<bool, Time> weightOf(const Profile& profile, const Task& task) {
  const auto messages = std::ranges::count(profile.stepsOf(task), Role::Message, &Step::role);
  const bool changes = std::ranges::count(profile.eventsOf(task), EventKind::Unchanged, &Event::kind) < messages;
  const Time update = firstMessageOf(profile, task)->time.length() / kLongUpdate;
  return {changes || update > 0, update};
}

}  // namespace

void Actions::update(const Points& points, Deadline& deadline) {
  for (; nextTask_ < schedule_->end(); ++nextTask_) followInput(nextTask_);
  nextVisits_.resize(points.all().size());
  for (std::size_t index = 0; index < nextVisits_.size(); ++index) {
    const Point& point = points.all()[index];
    while (nextVisits_[index] < point.visits.size()) {
      add(points, index, point.visits[nextVisits_[index]++]);
      if (deadline.passed()) return;
    }
  }
}

void Actions::followInput(TaskId id) {
  const Profile& profile = schedule_->profile();
  const Task& task = profile.tasks[id];
  if (task.kind != TaskKind::Input || firstMessageOf(profile, task) == nullptr) return;
  const std::string& event = profile.text(task.source);
  if (pointer_.drags(event)) drags_.push_back(id);
  // The browser stamps all events of one gesture alike.
  const bool continues = lastInput_ != kNoTask && profile.tasks[lastInput_].ready == task.ready &&
                         profile.tasks[lastInput_].source != task.source;
  if (continues) {
    sameGesture_[id] = lastInput_;
    TaskId& namesake = namesakes_.try_emplace(lastInput_, lastInput_).first->second;
    if (weightOf(profile, task) >= weightOf(profile, profile.tasks[namesake])) namesake = id;
  } else {
    lastInput_ = id;
  }
}

void Actions::add(const Points& points, std::size_t index, const Visit& visit) {
  const Profile& profile = schedule_->profile();
  const Point& point = points.all()[index];
  const NameId fixes = profile.tasks.holds(visit.last) ? profile.tasks[visit.last].fixes : NameId::None;
  if (point.origin == PointOrigin::Frames || namesATest(point.name)) {
    const std::size_t at = actionNamed(points, point.plainName, fixes);
    (point.origin == PointOrigin::Frames ? ofFrames_[fixes] : ofMessages_[visit.message]) = at;
    Action& action = actions_[at];
    action.visits.push_back(visit);
    action.total += visit.duration;
    action.periods += visit.periods;
    action.points = {index};
    action.urgency = visit.inFrameLoop ? urgencyOf(point) : static_cast<double>(action.total);
    return;
  }
  if (visit.message == Serial::None || visit.inFrameLoop) return;

  // A Msg that an earlier one caused belongs to that one's action, though its own visit begins later.
  TaskId root = visit.begin.task;
  const bool isOwnVisit = point.origin != PointOrigin::Chain;
  const bool isCaused = (*schedule_)[root].cause != kNoTask || !visit.begin.atReady;
  const bool isWaitedFor = visit.endsChain && profile.tasks[root].kind == TaskKind::Sleep &&
                           (*schedule_)[root].wait <= kLongestAttendedSleep;
  if (isOwnVisit && isCaused && point.origin != PointOrigin::StartUp && (!point.fromTimer || isWaitedFor)) return;
  if (isUnattended(visit)) return;
  if (const auto first = sameGesture_.find(root); first != sameGesture_.end()) root = first->second;

  auto doing = doings_.find(root);
  if (doing == doings_.end()) {
    const std::size_t at = actionNamed(points, nameOf(root), profile.tasks[root].fixes);
    doing = doings_.emplace(root, Doing{at, actions_[at].visits.size()}).first;
    actions_[at].visits.push_back(visit);
    actions_[at].total += visit.duration;
    ++actions_[at].periods;
  }
  ofMessages_[visit.message] = doing->second.action;
  Action& action = actions_[doing->second.action];
  if (Visit& longest = action.visits[doing->second.visit]; visit.duration > longest.duration) {
    action.total += visit.duration - longest.duration;
    longest = visit;
  }
  if (std::ranges::count(action.points, index) == 0) action.points.push_back(index);
  if (const Step* last = profile.findStep(visit.message); last != nullptr && !isOwnVisit) {
    const std::string name = points.withFixes(profile.text(last->name), profile.tasks[last->task].fixes);
    action.later[name].total += visit.end.time - profile.tasks[last->task].ready;
    ++action.later[name].count;
  }
  const TaskKind kind = profile.tasks[root].kind;
  // A reply begins an action only when its Msg has come round again, as in polling.
  action.background = kind == TaskKind::Interval || kind == TaskKind::Sleep || kind == TaskKind::Http;
  action.urgency =
      kind == TaskKind::Init || kind == TaskKind::Load ? kStartUpUrgency : static_cast<double>(action.total);
}

bool Actions::isUnattended(const Visit& visit) const {
  const TaskId last = visit.shown != kNoTask ? visit.shown : visit.last;
  for (TaskId task = last; task > visit.first; task = (*schedule_)[task].cause) {
    if (schedule_->profile().tasks[task].kind == TaskKind::Sleep && (*schedule_)[task].wait > kLongestAttendedSleep)
      return true;
  }
  return false;
}

std::string Actions::nameOf(TaskId root) const {
  const Profile& profile = schedule_->profile();
  const auto namesake = namesakes_.find(root);
  const Task& task = profile.tasks[namesake != namesakes_.end() ? namesake->second : root];
  if (task.kind == TaskKind::Load) return "start-up";
  const Step* first = firstMessageOf(profile, task);
  const std::string message = first != nullptr ? profile.text(first->name) : "";
  const std::string& source = profile.text(task.source);
  if (task.kind == TaskKind::Input)
    return gestureOf(source, std::ranges::binary_search(drags_, root)) + " → " + message;
  if (task.kind == TaskKind::Interval || task.kind == TaskKind::Sleep) return "timer → " + message;
  return task.kind == TaskKind::Port ? "port " + source + " → " + message : message;
}

std::size_t Actions::actionNamed(const Points& points, const std::string& plainName, NameId fixes) {
  const std::string name = points.withFixes(plainName, fixes);
  const auto [entry, isNew] = indices_.try_emplace(name, actions_.size());
  if (isNew) actions_.push_back({.name = name, .fixes = fixesOf(schedule_->profile(), fixes), .plainName = plainName});
  return entry->second;
}

std::vector<const Action*> Actions::ranked() const {
  std::vector<const Action*> all;
  all.reserve(actions_.size());
  for (const Action& action : actions_) all.push_back(&action);
  sortStably(all, {},
             [](const Action* one) { return std::tuple(one->background, !namesATest(one->name), -one->urgency); });
  return all;
}

const Action* Actions::find(std::string_view name) const {
  const auto found = indices_.find(name);
  return found == indices_.end() ? nullptr : &actions_[found->second];
}

const Action* Actions::holding(const Visit& visit) const {
  const auto in = [&](const auto& indices, auto key) {
    const auto found = indices.find(key);
    return found == indices.end() ? nullptr : &actions_[found->second];
  };
  return visit.inFrameLoop ? in(ofFrames_, schedule_->profile().tasks[visit.first].fixes)
                           : in(ofMessages_, visit.message);
}

std::vector<Visit> Actions::visitsIn(std::string_view action, const Point& point) const {
  std::vector<Visit> visits;
  std::ranges::copy_if(point.visits, std::back_inserter(visits), [&, wanted = find(action)](const Visit& visit) {
    return action.empty() || holding(visit) == wanted;
  });
  return visits;
}

const Point& mainPointOf(const Action& action, const Points& points) {
  // The Msgs of one gesture last equally long, and the action is named after the one that costs.
  constexpr double kSameLength = 1.1;
  const auto length = [&](std::size_t index) {
    const Point& point = points.all()[index];
    return scaled(point.mean(), action.plainName.ends_with(" " + point.plainName) ? kSameLength : 1);
  };
  return points.all()[std::ranges::max(action.points, {}, length)];
}

std::vector<const Point*> pointsOf(const Action& action, const Points& points) {
  std::vector<const Point*> all;
  all.reserve(action.points.size() + action.later.size());
  for (const std::size_t index : action.points) all.push_back(&points.all()[index]);
  for (const auto& [name, own] : action.later) {
    const Point* point = points.find(name);
    if (point == nullptr || own.total / own.count < scaled(point->mean(), kLeastOfMean)) continue;
    if (std::ranges::count(all, point) == 0) all.push_back(point);
  }
  return all;
}

}  // namespace impact
