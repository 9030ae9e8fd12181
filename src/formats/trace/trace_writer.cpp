/// Trace Event JSON, one event on each line.
#include <fmt/format.h>

#include "base/json_text.hpp"
#include "formats/trace/trace_categories.hpp"
#include "formats/writers.hpp"

namespace impact {
namespace {

std::string microseconds(Time time) { return fmt::format("{}.{:03}", time / kMicrosecond, time % kMicrosecond); }

/// Readers add `ts` and `dur` in floating point, and a child that then outlasts its parent breaks their stacks.
/// Sums of these binary fractions of a microsecond are exact, and each still rounds to its own nanosecond.
constexpr std::int64_t kGrainsInMicrosecond = 4096;

std::int64_t grainsOf(Time time) {
  return (time / kMicrosecond * kGrainsInMicrosecond) +
         (((time % kMicrosecond * kGrainsInMicrosecond) + (kMicrosecond / 2)) / kMicrosecond);
}

std::string grainsAsMicroseconds(std::int64_t grains) {
  constexpr std::int64_t kGrainInTwelveDecimals = 244'140'625;
  const std::int64_t fraction = grains % kGrainsInMicrosecond * kGrainInTwelveDecimals;
  const std::int64_t whole = grains / kGrainsInMicrosecond;
  return fraction == 0 ? fmt::format("{}", whole) : fmt::format("{}.{:012}", whole, fraction);
}

/// A function's file and line, and what tells it from others of its name, as a span's `args`.
std::string placeOf(const Name& name) {
  std::string fields;
  if (!name.source.empty()) fields += R"(,"source":)" + jsonString(name.source);
  if (!name.origin.empty()) fields += R"(,"origin":)" + jsonString(name.origin);
  return fields.empty() ? fields : R"(,"args":{)" + fields.substr(1) + "}";
}

class TraceWriter {
 public:
  TraceWriter(const Profile& profile, std::string& out)
      : profile_(&profile), out_(&out), names_(profile.names.size()) {}

  /// `name` is JSON already, and `rest` is more fields, each after a comma.
  void event(char phase, std::string_view name, std::string_view category, Time time, std::string_view rest = {},
             std::size_t thread = 0) {
    fmt::format_to(std::back_inserter(*out_), R"({}{{"ph":"{}","name":{},"cat":"{}","pid":1,"tid":{},"ts":{}{}}})",
                   std::exchange(separator_, ",\n"), phase, name, category, thread + 1,
                   grainsAsMicroseconds(grainsOf(time)), rest);
  }

  const std::string& name(NameId id) {
    std::string& json = names_[indexOf(id)];
    if (json.empty()) json = jsonString(profile_->names[id].text);
    return json;
  }

  /// The two ends of an interval or an arrow.
  void pair(std::string_view phases, NameId what, std::string_view category, Interval time) {
    const std::string id = fmt::format(R"(,"id":{})", ++pairs_);
    event(phases[0], name(what), category, time.start, id);
    event(phases[1], name(what), category, time.end, phases[1] == 'f' ? id + R"(,"bp":"e")" : id);
  }

  void span(const Span& span, std::size_t thread) {
    std::string category(kTraceCategories.at(static_cast<std::size_t>(profile_->names[span.name()].kind)));
    if (!span.exact()) category += kSampledCategory;
    const std::string length = grainsAsMicroseconds(grainsOf(span.end()) - grainsOf(span.start()));
    event('X', name(span.name()), category, span.start(), R"(,"dur":)" + length + placeOf(profile_->names[span.name()]),
          thread);
  }

  void instantOrInterval(const Event& one) {
    if (one.hasLength()) {
      pair(one.kind == EventKind::Flow ? "sf" : "be", one.name, one.kind == EventKind::Flow ? "cause" : "measure",
           one.extent());
    } else if (one.kind == EventKind::Mark || one.kind == EventKind::Progress) {
      const std::string detail = one.text.empty() ? "" : R"(,"args":{"detail":)" + jsonString(one.text) + "}";
      event('i', name(one.name), "mark", one.time, R"(,"s":"g")" + detail);
    } else if (const Event* begin = one.kind == EventKind::End ? profile_->findEvent(one.ref) : nullptr) {
      pair("be", one.name, "section", {begin->time, one.time});
    }
  }

 private:
  const Profile* profile_;
  std::string* out_;
  std::vector<std::string> names_;
  const char* separator_ = "\n";
  std::int64_t pairs_ = 0;
};

}  // namespace

Work writeTrace(const Profile& profile, std::span<const TracedWait> waits, std::span<const TracedCounter> counters,
                std::string& out) {
  // Times stay small, because most viewers read them as doubles.
  out += fmt::format(R"({{"otherData":{{"{}":"{}"}},"traceEvents":[)", kTimeOriginKey,
                     microseconds(profile.conditions.epoch));
  TraceWriter trace(profile, out);
  Pace pace;
  for (std::size_t thread = 0; thread < profile.realms.size(); ++thread) {
    const std::string title = jsonString(profile.realms[thread].name);
    if (profile.realms[thread].spans.size() > 0)
      trace.event('M', R"("thread_name")", "__metadata", 0, R"(,"args":{"name":)" + title + "}", thread);
    for (SpanCursor cursor(profile.realms[thread].spans); const Span* span = cursor.next();) {
      trace.span(*span, thread);
      if (pace.due()) co_yield {};
    }
  }
  for (const Event& event : profile.events) {
    trace.instantOrInterval(event);
    if (pace.due()) co_yield {};
  }
  for (const TracedWait& wait : waits) {
    trace.pair("be", wait.name, "wait", wait.time);
    // A viewer ties each end of an arrow to the span around it.
    trace.pair("sf", wait.name, "cause", {wait.time.start, wait.handled});
    if (pace.due()) co_yield {};
  }
  for (const TracedCounter& counter : counters) {
    const std::string name = jsonString(counter.name);
    for (const auto& [time, value] : counter.samples) {
      trace.event('C', name, "counter", time, fmt::format(R"(,"args":{{"value":{}}})", value));
      if (pace.due()) co_yield {};
    }
  }
  out += "\n]}\n";
}

}  // namespace impact
