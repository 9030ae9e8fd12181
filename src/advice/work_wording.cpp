#include "advice/work_wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

#include "base/units.hpp"
#include "protocol/limits.hpp"

namespace impact {
namespace {

/// "input 12 (click → Opened, 3.2 s into the recording)"
std::string phraseOf(const WorkTotals::Place& place) {
  const char* part = "";
  if (place.input.kind == InputKind::Frame) part = "the frame after ";
  if (place.input.kind == InputKind::Reply && place.input.causeAgo > 0) part = "a reply after ";
  return fmt::format("input {} ({}{}, {} into the recording)", place.number, part, place.action,
                     formatTime(fromMs(place.input.atMs)));
}

std::string_view buildName(const WorkTotals& totals, std::size_t side) {
  if (totals.builds.size() == 1) return "the build";
  return side == 0 ? "the first build" : "the second build";
}

std::string causeOf(const Loss& loss) {
  switch (loss.kind) {
    case LossKind::Start: return fmt::format("`{}` fails to start with the tape's flags", loss.name);
    case LossKind::Port: return fmt::format("it has no port `{}`", loss.name);
    case LossKind::Target: return fmt::format("it shows no element at `{}`, where the event went", loss.name);
    case LossKind::Read:
      return fmt::format("it reads `{}` of one of the page's objects, which is not on this tape", loss.name);
    case LossKind::Question: return fmt::format("it asks for {}, which is not on this tape", loss.name);
    case LossKind::Request:
    case LossKind::None: break;
  }
  return "it waits for the reply to a request that is not on this tape";
}

std::string whatDiffers(const Parting& parting) {
  switch (parting.difference) {
    case Difference::Commands: return fmt::format("they send other commands to `{}`", parting.where);
    case Difference::Subscriptions: return "they have other subscriptions";
    case Difference::Events: return fmt::format("they treat an event differently (`{}`)", parting.where);
    case Difference::Styles: return fmt::format("other styles apply, for `{}`", parting.where);
    case Difference::Fields: return fmt::format("a field holds something else, at `{}`", parting.where);
    case Difference::Focus: return "the focus is not in the same place";
    case Difference::Crash: return fmt::format("only the {} build crashes", parting.where);
    default: return fmt::format("they show something else, at `{}`", parting.where);
  }
}

/// Two texts from a little before where they part, and no longer than a line.
std::array<std::string, 2> excerptsOf(std::string_view before, std::string_view after) {
  constexpr std::size_t kContext = 30;
  constexpr std::size_t kMaxLength = 100;
  const auto common = static_cast<std::size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
  const auto excerpt = [&](std::string_view text) {
    const auto atLetter = [&](std::size_t at) {
      while (at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80U) ++at;
      return std::min(at, text.size());
    };
    const std::size_t start = atLetter(common + kContext > kMaxLength ? common - kContext : 0);
    const std::size_t end = atLetter(start + kMaxLength);
    if (text.empty()) return std::string("nothing");
    return fmt::format("{}{}{}", start > 0 ? "…" : "", text.substr(start, end - start), end < text.size() ? "…" : "");
  };
  return {excerpt(before), excerpt(after)};
}

std::string savingOf(const ActionWork& action) { return formatShare(-action.work.difference() / action.work.before); }

}  // namespace

std::string lossSentence(const WorkTotals& totals, Values values) {
  const auto isLost = [](const WorkTotals::Build& build) { return build.loss.kind != LossKind::None; };
  if (!totals.isLost()) return {};
  const std::size_t side = isLost(totals.builds.back()) ? totals.builds.size() - 1 : 0;
  const WorkTotals::Build& build = totals.builds[side];
  const bool isBoth = totals.builds.size() > 1 && std::ranges::all_of(totals.builds, isLost);
  const bool hasDetail = values == Values::Shown && !build.loss.detail.empty();
  return fmt::format("The tape does not play on {}. At {}, {}{}.", isBoth ? "either build" : buildName(totals, side),
                     phraseOf(build.lostAt), causeOf(build.loss), hasDetail ? " (" + build.loss.detail + ")" : "");
}

std::string partingSentence(const WorkTotals& totals, Values values) {
  const Parting& parting = totals.parting;
  if (parting.difference == Difference::None) return {};
  std::string sentence = fmt::format("The builds part at {}: {}.", phraseOf(totals.partedAt), whatDiffers(parting));
  if (values == Values::Withheld) return sentence;
  const auto [before, after] = excerptsOf(parting.before, parting.after);
  return fmt::format("{} Before: {}. After: {}.", sentence, before, after);
}

std::vector<std::string> warningsOn(const WorkTotals& totals) {
  std::vector<std::string> warnings;
  for (std::size_t side = 0; side < totals.builds.size(); ++side) {
    const WorkTotals::Build& build = totals.builds[side];
    if (build.crashes > 0)
      warnings.push_back(fmt::format("{} crashed {}.", counted(build.crashes, "input"), buildName(totals, side)));
    if (build.retimed > 0) {
      warnings.push_back(fmt::format(
          "{} came from a timer that {} sets for another time. Timers fire as they were recorded, so the work does not "
          "show that it would come more or less often.",
          counted(build.retimed, "input"), buildName(totals, side)));
    }
    if (build.unheard > 0) {
      warnings.push_back(fmt::format("{} found nothing in {} that was listening or waiting.",
                                     counted(build.unheard, "input"), buildName(totals, side)));
    }
  }
  for (const ActionWork& action : totals.growths.size() > 1 ? totals.actions : std::vector<ActionWork>{}) {
    if (!totals.workAtScale(action.name))
      warnings.push_back(
          fmt::format("{} has no estimate for more data, so it is judged at today's size.", action.name));
  }
  if (!totals.leftOut.empty()) {
    warnings.push_back(
        fmt::format("The tape also has runs of {}, which were left out.", fmt::join(totals.leftOut, ", ")));
  }
  return warnings;
}

std::string formatChange(const BeforeAndAfter& work) {
  if (work.difference() == 0) return "0%";
  if (work.before == 0) return "new";
  const double change = std::abs(work.difference()) / work.before;
  return change < 0.001 ? "≈0%" : (work.difference() > 0 ? "+" : "−") + formatShare(change);
}

std::string gainSentence(const FixWorth& worth) {
  constexpr std::size_t kMaxActions = 3;
  std::vector<std::string> parts;
  for (const ActionWork* action : worth.gains | std::views::take(kMaxActions))
    parts.push_back(fmt::format("{} less{} in {}", savingOf(*action), parts.empty() ? " work" : "", action->name));
  return parts.empty() ? "" : fmt::format("{}.", fmt::join(parts, "; "));
}

std::string drawbackSentence(const FixWorth& worth) {
  if (worth.gains.empty())
    return fmt::format("It saves less than {:.0f}% of any action's work.", 100 * limit::kLeastWorkGain);
  if (worth.loses == nullptr) return {};
  return fmt::format("It saves {} of {}, but the work of {} changes by {}.", savingOf(*worth.gains.front()),
                     worth.gains.front()->name, worth.loses->name, formatChange(worth.loses->work));
}

}  // namespace impact
