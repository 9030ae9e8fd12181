#include "support/recording.hpp"

namespace impact::test {
namespace {

std::int32_t raw(NameId name) { return static_cast<std::int32_t>(name); }

}  // namespace

NameId Recording::name(const std::string& text, NameKind kind) {
  if (const auto known = names_.find({text, kind}); known != names_.end()) return known->second;
  const std::size_t dot = text.rfind('.');
  const bool inModule = Name{.kind = kind}.isFunction() && dot != std::string::npos;
  const NameId module = inModule ? name(text.substr(0, dot), NameKind::Module) : NameId::None;
  return names_[{text, kind}] = profile.names.add({text, kind, module});
}

std::int32_t Recording::probe(const std::string& function, const std::string& owner, bool counted) {
  const auto [entry, isNew] = probes_.try_emplace({function, owner, counted}, std::ssize(probes_) + 1);
  const NameKind kind = function.starts_with("Lib.") ? NameKind::Library : NameKind::Function;
  if (isNew)
    decoder.addProbe({name(function, kind), counted ? SiteKind::Definition : SiteKind::Lambda, 0, 0,
                      owner.empty() ? NameId::None : name(owner)});
  return entry->second;
}

std::vector<std::int32_t> Recording::probesOf(const Stack& stack) {
  std::vector<std::int32_t> ids;
  for (const std::string& function : stack) ids.push_back(probe(function));
  return ids;
}

Recording& Recording::begin(TaskKind kind, double start, std::optional<double> ready, NameId source,
                            std::int32_t cause) {
  now = start;
  write(main,
        record::TaskBegin{now, edge_ = ++serial_, static_cast<int>(kind), raw(source), cause, ready.value_or(now), 0});
  return *this;
}

Recording& Recording::end(double probeCost) {
  write(main, record::TaskEnd{now, edge_ = ++serial_, now + probeCost});
  now += probeCost;
  return *this;
}

Recording& Recording::enter(const std::string& text, Role role, int program) {
  const NameId id = name(text, role == Role::Message || role == Role::Init ? NameKind::Message : NameKind::Phase);
  write(main, record::Enter{now, edge_ = ++serial_, raw(id), static_cast<int>(role), program});
  return *this;
}

Recording& Recording::exit() {
  write(main, record::Exit{now, edge_ = ++serial_});
  return *this;
}

Recording& Recording::work(const Stack& stack, double length) { return probes(probesOf(stack), length); }

Recording& Recording::probes(const std::vector<std::int32_t>& stack, double length) {
  write(main, record::Stack{now += length, edge_, 0}, stack);
  return *this;
}

Recording& Recording::sample(const Stack& stack, double time) {
  write(sampler, record::Stack{time, edge_, 0}, probesOf(stack));
  return *this;
}

Recording& Recording::calls(const std::string& function, int count) {
  write(main, record::Calls{}, {probe(function), count});
  return *this;
}

std::int32_t Recording::event(EventKind kind, NameId name, std::int32_t ref, std::optional<double> value) {
  write(main, record::Event{now, ++serial_, static_cast<int>(kind), raw(name), ref, value.value_or(now), 0});
  return serial_;
}

Recording& Recording::message(const std::string& text, const std::vector<std::pair<Stack, double>>& update,
                              int program) {
  enter(text, Role::Message, program).enter("update");
  for (const auto& [stack, length] : update) work(stack, length);
  exit().exit();
  if (program != 0) event(EventKind::FrameRequest);
  return *this;
}

Recording& Recording::frame(double start, double tick, double view, double render) {
  begin(TaskKind::Frame, start, tick)
      .enter("draw", Role::Draw, 1)
      .enter("view")
      .work({"Main.view"}, view)
      .exit()
      .exit();
  return enter("render").work({}, render).exit().end();
}

Recording& Recording::reply(const std::string& wait, std::int32_t cause, double ready, std::optional<double> start) {
  return begin(TaskKind::Http, start.value_or(ready), ready, name(wait, NameKind::Wait), cause);
}

Analysis& Recording::analysis() {
  decoder.decode(std::exchange(main, {}), std::exchange(sampler, {}));
  Deadline never = Deadline::never();
  analysis_.update(never);
  return analysis_;
}

const Point& Recording::point(const std::string& text) {
  const Point* found = analysis().points().find(text);
  REQUIRE(found != nullptr);
  return *found;
}

Impact& Recording::impact(const std::string& point, Basis basis, const Stack& group) {
  ImpactQuery query{point, basis, kAllTime, {}};
  for (const std::string& member : group) query.group.push_back(profile.names.find(member).value());
  Deadline never = Deadline::never();
  return analysis().impact(query, never);
}

const Curve& Recording::curve(const std::string& point, const std::string& target, Basis basis) {
  const Curve* found = impact(point, basis).find(profile.names.find(target).value());
  REQUIRE(found != nullptr);
  return *found;
}

double Recording::gain(const std::string& point, const std::string& target, double speedup, Basis basis) {
  return curve(point, target, basis).points.at(static_cast<std::size_t>(std::lround(speedup * kCurveSteps))).gain;
}

FunctionTotals Recording::totals(const std::string& function, Interval range) {
  Deadline never = Deadline::never();
  return analysis().functions({range, ""}, never)[profile.names.find(function).value()];
}

}  // namespace impact::test
