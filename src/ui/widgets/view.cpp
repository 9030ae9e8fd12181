#include "ui/widgets/view.hpp"

#include <cmath>

namespace impact::ui {

View View::of(const Chosen& chosen, const Profile& profile) {
  const Interval range{fromMs(chosen.startMs), fromMs(chosen.endMs)};
  const double speedup = std::isfinite(chosen.speedup) ? std::clamp(chosen.speedup, 0.0, 1.0) : 0.5;
  View view{.panel = chosen.panel,
            .selection = {range.length() > 0 ? range : kAllTime, chosen.point},
            .target = profile.names.find(chosen.target).value_or(NameId::None),
            .action = chosen.action,
            .finding = chosen.finding,
            .step = static_cast<int>(std::lround(speedup * kCurveSteps)),
            .basis = chosen.self ? Basis::Self : Basis::Total};
  for (const std::string& name : chosen.together) {
    if (const auto id = profile.names.find(name); id && view.target != NameId::None) view.together.push_back(*id);
  }
  if (range.length() > 0) view.reveal = range;
  return view;
}

Chosen View::named(const Profile& profile) const {
  const Interval range = selection.range == kAllTime ? Interval{} : selection.range;
  Chosen chosen{panel,
                selection.point,
                profile.text(target),
                toMs(range.start),
                toMs(range.end),
                action,
                finding,
                speedupAt(static_cast<std::size_t>(step)),
                basis == Basis::Self};
  for (const NameId name : together) chosen.together.push_back(profile.text(name));
  return chosen;
}

}  // namespace impact::ui
