/// speedscope's own format, with an evented profile for each thread.
#include <fmt/format.h>

#include "base/json_text.hpp"
#include "formats/common/numbers.hpp"
#include "formats/writers.hpp"

namespace impact {

namespace {

/// A function without a file gives its package as that, which keeps it apart from another of its name.
std::string stackFrameOf(const Name& name) {
  JsonText json;
  {
    const auto object = json.object();
    const std::string_view place = name.source.empty() ? name.origin : name.source;
    const std::size_t colon = place.find_last_of(':');
    const auto line = colon == std::string_view::npos ? std::nullopt : parseNumber(place.substr(colon + 1));
    json.text("name", name.text);
    if (!place.empty()) json.text("file", line ? place.substr(0, colon) : place);
    if (line) json.number("line", line);
  }
  return json.result();
}

}  // namespace

Work writeSpeedscope(const Profile& profile, std::string& out) {
  const bool inCounts = profile.conditions.perCount > 0;
  const auto valueOf = [&](Time time) { return inCounts ? profile.amount(time) : static_cast<double>(time); };
  // Only the names that are used become frames, so the frames come last.
  std::vector<NameId> frames;
  std::vector<std::size_t> frameOf(profile.names.size(), SIZE_MAX);
  Pace pace;

  out += R"({"$schema":"https://www.speedscope.app/file-format-schema.json","exporter":"elm-impact","profiles":[)";
  const char* comma = "";
  for (const Realm& realm : profile.realms) {
    const SpanStore& spans = realm.spans;
    if (spans.size() == 0 && profile.realms.size() > 1) continue;
    out += fmt::format(R"({}{{"type":"evented","name":{},"unit":"{}","startValue":{},"endValue":{},"events":[)",
                       std::exchange(comma, ","), jsonString(realm.name), inCounts ? "none" : "nanoseconds",
                       valueOf(spans.extent().start), valueOf(spans.extent().end));
    const char* separator = "\n";
    const auto event = [&](char type, const Span& span, Time at) {
      std::size_t& frame = frameOf[indexOf(span.name())];
      if (frame == SIZE_MAX) {
        frame = frames.size();
        frames.push_back(span.name());
      }
      fmt::format_to(std::back_inserter(out), R"({}{{"type":"{}","frame":{},"at":{}}})",
                     std::exchange(separator, ",\n"), type, frame, valueOf(at));
    };
    std::vector<const Span*> open;
    for (SpanCursor cursor(spans);;) {
      const Span* span = cursor.next();
      for (; open.size() > (span != nullptr ? cursor.depth() : 0); open.pop_back())
        event('C', *open.back(), open.back()->end());
      if (span == nullptr) break;
      event('O', *open.emplace_back(span), span->start());
      if (pace.due()) co_yield {};
    }
    out += "]}";
  }

  out += R"(],"shared":{"frames":[)";
  for (const NameId& name : frames) {
    out += (&name == frames.data() ? "\n" : ",\n") + stackFrameOf(profile.names[name]);
    if (pace.due()) co_yield {};
  }
  out += "]}}\n";
}

}  // namespace impact
