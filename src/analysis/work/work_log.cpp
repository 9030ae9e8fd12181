#include "analysis/work/work_log.hpp"

#include <map>
#include <optional>

#include "analysis/causal/gestures.hpp"
#include "analysis/work/weights.hpp"

namespace impact {
namespace {

/// A Msg that comes round again is looked for this far up its chain of causes.
constexpr int kMaxCausesFollowed = 64;

/// One doing of an action.
struct Doing {
  /// The input that it is named after.
  std::size_t namesake;
  bool isDrag = false;
  std::string firstMessage;
};

/// Whether a later input carries on what its cause began. Otherwise nobody waited for it, or it is the next poll.
bool carriesOn(std::span<const WorkLog::Input> inputs, std::span<const std::size_t> doingOf, std::size_t at) {
  const PlayedInput& input = inputs[at];
  if (input.kind != InputKind::Sleep && input.kind != InputKind::Reply) return true;
  if (fromMs(input.delayMs) > kLongestAttendedSleep) return false;
  const std::size_t doing = doingOf[at - static_cast<std::size_t>(input.causeAgo)];
  for (int left = kMaxCausesFollowed; left > 0 && inputs[at].causeAgo > 0 && !input.message.empty(); --left) {
    at -= static_cast<std::size_t>(inputs[at].causeAgo);
    if (doingOf[at] != doing) break;
    if (inputs[at].message == input.message && inputs[at].source == input.source) return false;
  }
  return true;
}

/// The browser stamps the events of one gesture alike, but for those that a key's letter causes.
bool isOneGesture(const PlayedInput& earlier, const PlayedInput& later) {
  const bool followsKey =
      earlier.source == "keydown" || earlier.source == "keypress" || earlier.source == "beforeinput";
  const bool isLetter = later.source == "keypress" || later.source == "beforeinput" || later.source == "input";
  return earlier.source != later.source && (earlier.atMs == later.atMs || (followsKey && isLetter));
}

std::string nameOf(const Doing& doing, const PlayedInput& input) {
  const std::string& message = input.message.empty() ? doing.firstMessage : input.message;
  const std::string ending = message.empty() ? " (no Msg)" : " → " + message;
  switch (input.kind) {
    case InputKind::Start: return "start-up";
    case InputKind::Event: return gestureOf(input.source, doing.isDrag) + ending;
    case InputKind::Port: return "port " + input.source + ending;
    case InputKind::Reply: return message.empty() ? "reply" + ending : message;
    case InputKind::Frame:
    case InputKind::Animation: return "frames";
    case InputKind::Sleep:
    case InputKind::Interval:
    case InputKind::Wake: break;
  }
  return "timer" + ending;
}

}  // namespace

void WorkLog::add(PlayedInput input, std::span<const double> counts) {
  constexpr std::size_t kKinds = wordsOf(WorkKind{}).size();
  if (input.causeAgo < 0 || input.causeAgo > std::ssize(inputs_)) input.causeAgo = 0;
  std::vector<Share>& shares = inputs_.emplace_back(Input{std::move(input), {}}).shares;
  shares.reserve(counts.size() / (1 + kKinds));
  for (; counts.size() > kKinds; counts = counts.subspan(1 + kKinds)) {
    Share& share = shares.emplace_back(Share{static_cast<std::int32_t>(counts.front()), 0});
    for (std::size_t kind = 0; kind < kKinds; ++kind)
      share.work += static_cast<std::int64_t>(counts[1 + kind]) * weightOf(static_cast<WorkKind>(kind));
  }
}

std::vector<PlayedAction> actionsOf(std::span<const WorkLog::Input> inputs) {
  std::vector<Doing> doings;
  std::vector<std::size_t> doingOf;
  Pointer pointer;
  std::optional<std::size_t> lastEvent;
  for (std::size_t at = 0; at < inputs.size(); ++at) {
    const PlayedInput& input = inputs[at];
    const bool isEvent = input.kind == InputKind::Event;
    const bool isDrag = isEvent && pointer.drags(input.source);
    if (input.causeAgo > 0 && carriesOn(inputs, doingOf, at)) {
      doingOf.push_back(doingOf[at - static_cast<std::size_t>(input.causeAgo)]);
    } else if (isEvent && lastEvent && isOneGesture(inputs[*lastEvent], input)) {
      doingOf.push_back(doingOf[*lastEvent]);
    } else {
      doingOf.push_back(doings.size());
      doings.push_back({at, isDrag});
    }
    Doing& doing = doings[doingOf.back()];
    if (doing.firstMessage.empty()) doing.firstMessage = input.message;
    if (!isEvent) continue;
    // A gesture is named after the last of its events that changed the model, which is the one that gets drawn.
    const auto weight = [](const PlayedInput& one) { return std::pair(one.changed, !one.message.empty()); };
    if (weight(input) >= weight(inputs[doing.namesake])) doing.namesake = at;
    lastEvent = at;
  }

  std::vector<PlayedAction> actions;
  std::map<std::string, std::size_t> indices;
  std::vector<std::size_t> actionOf;
  for (const Doing& doing : doings) {
    const auto [index, isNew] = indices.try_emplace(nameOf(doing, inputs[doing.namesake]), actions.size());
    if (isNew) actions.push_back({index->first});
    ++actions[index->second].visits;
    actionOf.push_back(index->second);
  }
  std::vector<std::vector<std::size_t>> inputsOf(doings.size());
  for (std::size_t at = 0; at < inputs.size(); ++at) {
    actions[actionOf[doingOf[at]]].inputs.push_back(at);
    inputsOf[doingOf[at]].push_back(at);
  }
  for (std::size_t doing = 0; doing < doings.size(); ++doing)
    actions[actionOf[doing]].doings.push_back(std::move(inputsOf[doing]));
  return actions;
}

}  // namespace impact
