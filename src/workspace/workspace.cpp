#include "workspace/workspace.hpp"

#include "advice/ranking.hpp"

namespace impact {

void Workspace::clear(double nowMs, bool undoable) {
  // A second press of the button must not take the place of what the first one cleared.
  if (!undoable || !live_.profile.tasks.empty()) {
    cleared_ = live_.profile.clear(fromMs(nowMs));
    if (!undoable) cleared_.reset();
  }
  state_.canUndoClear = cleared_.has_value();
  ++state_.documents;
  forgetExperiment();
}

void Workspace::undoClear() {
  if (cleared_ && cleared_->events.endIndex() == live_.profile.events.firstIndex())
    live_.profile.restore(std::move(*cleared_));
  cleared_.reset();
  state_.canUndoClear = false;
}

void Workspace::show(std::unique_ptr<Document> opened) {
  if (!opened && !opened_) return;
  opened_ = std::move(opened);
  if (opened_) attributeFindings(*opened_);
  state_.file = opened_.get();
  merges_.reset();
  state_.merged.clear();
  ++state_.documents;
}

MergeSet Workspace::merges() { return merges_ ? *merges_ : MergeSet{shown().profile, shown().title, {}}; }

std::string Workspace::showMerged(MergeSet merges) {
  Profile whole;
  if (const auto obstacle = merges.build(whole)) return *obstacle;
  std::string title = merges.title.empty() ? "recording" : merges.title;
  for (const MergeSet::Part& part : merges.parts) title += " + " + part.title;
  // A file that begins earlier has moved all the rest.
  const Time start = merges.base.window.start + whole.realms.front().spans.extent().start -
                     merges.base.realms.front().spans.extent().start;
  const bool isRecording = merges.title.empty() && merges.parts.empty();
  show(isRecording ? nullptr : std::make_unique<Document>(std::move(whole), title));
  for (const MergeSet::Part& part : merges.parts) state_.merged.push_back(part.title);
  state_.mergeStart = start;
  if (!merges.parts.empty()) merges_ = std::move(merges);
  return {};
}

void Workspace::swap() {
  if (!opened_ || !baseline_) return;
  std::unique_ptr<Document> before = std::move(baseline_);
  setBaseline(std::move(opened_));
  show(std::move(before));
}

void Workspace::setBaseline(std::unique_ptr<Document> baseline) {
  baseline_ = std::move(baseline);
  state_.baseline = baseline_.get();
  ++state_.baselines;
}

void Workspace::noteRecords() {
  if (cleared_ && cleared_->tasks.endIndex() != live_.profile.tasks.firstIndex()) cleared_.reset();
  state_.canUndoClear = cleared_.has_value();
}

void Workspace::forgetCode() {
  live_.profile.findings.clear();
  live_.profile.inspections.clear();
  live_.profile.censuses.clear();
  live_.profile.growths.clear();
  live_.profile.verifications.clear();
  forgetExperiment();
}

void Workspace::forgetExperiment() {
  state_.experiment = {};
  state_.refusal.clear();
}

Impact& Workspace::impactOfExperiment() {
  const Verification& question = state_.experiment;
  const Interval range{fromMs(question.startMs), fromMs(question.endMs)};
  Deadline never = Deadline::never();
  return live_.analysis.impact({.point = question.point, .range = range.length() > 0 ? range : kAllTime}, never);
}

std::variant<ExperimentPlan, Refusal> Workspace::beginExperiment(const Verification& question,
                                                                 std::span<const Serial> kept) {
  forgetExperiment();
  state_.experiment = question;
  if (opened_) return Refusal{"A file holds no messages or models, so nothing in it can be run again."};
  const auto keyOf = [](const Verification& one) {
    return std::tuple(one.point, one.function, one.speedup, fromMs(one.startMs), fromMs(one.endMs));
  };
  std::erase_if(live_.profile.verifications, [&](const Verification& old) { return keyOf(old) == keyOf(question); });
  Deadline never = Deadline::never();
  live_.analysis.update(never);
  const Point* point = live_.analysis.points().find(question.point);
  const NameId name = live_.profile.names.find(question.function).value_or(NameId::None);
  if (point == nullptr) return Refusal{"There is no point named " + question.point + " in the recording."};
  if (!live_.profile.names[name].isFunction())
    return Refusal{"There is no probed function named " + question.function + "."};
  return planExperiment(live_.analysis.schedule(), *point, impactOfExperiment(), name, kept);
}

Verification Workspace::concludeExperiment(std::span<const TimedPair> pairs) {
  Deadline never = Deadline::never();
  live_.analysis.update(never);
  const Verification& question = state_.experiment;
  const Point* point = live_.analysis.points().find(question.point);
  if (point == nullptr) return {};
  const NameId function = live_.profile.names.find(question.function).value_or(NameId::None);
  return live_.profile.verifications.emplace_back(impact::concludeExperiment(
      live_.analysis.schedule(), *point, impactOfExperiment(), function, question.speedup, pairs));
}

}  // namespace impact
