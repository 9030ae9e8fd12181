#include "ui/widgets/view.hpp"

#include <cmath>

#include "protocol/limits.hpp"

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
            .basis = chosen.self ? Basis::Self : Basis::Total,
            .ranked = chosen.ranked,
            .scale = chosen.scale > 1 ? std::min<double>(chosen.scale, limit::kMaxScale) : 1,
            .focus = profile.names.find(chosen.focus).value_or(NameId::None),
            .switches = chosen.switches};
  if (chosen.flameFrom >= 0 && chosen.flameTo > chosen.flameFrom && chosen.flameTo <= 1)
    (view.panel == Panel::Compare ? view.compareZoom : view.flameZoom) = {chosen.flameFrom, chosen.flameTo};
  for (const std::string& name : chosen.together) {
    if (const auto id = profile.names.find(name); id && view.target != NameId::None) view.together.push_back(*id);
  }
  // The timeline can be panned to before 0, where `fromMs` stops.
  if (const Interval zoom{fromMs(chosen.zoomStartMs) - fromMs(-chosen.zoomStartMs), fromMs(chosen.zoomEndMs)};
      zoom.length() > 0) {
    view.zoom = zoom;
  } else if (range.length() > 0) {
    view.reveal = range;
  }
  return view;
}

Chosen View::named(const Profile& profile) const {
  const Interval range = selection.range == kAllTime ? Interval{} : selection.range;
  const Interval time = zoom.value_or(Interval{});
  const auto [from, to] = panel == Panel::Compare ? compareZoom : flameZoom;
  Chosen chosen{panel,
                selection.point,
                profile.text(target),
                toMs(range.start),
                toMs(range.end),
                action,
                finding,
                speedupAt(static_cast<std::size_t>(step)),
                basis == Basis::Self,
                {},
                ranked,
                scale,
                toMs(time.start),
                toMs(time.end),
                from,
                to,
                profile.text(focus),
                switches};
  for (const NameId name : together) chosen.together.push_back(profile.text(name));
  return chosen;
}

}  // namespace impact::ui
