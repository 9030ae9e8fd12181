/// speedscope's own format, with an evented profile for each thread.
#include <fmt/format.h>

#include "formats/json_text.hpp"
#include "formats/writers.hpp"

namespace impact {

Work writeSpeedscope(Analysis& analysis, std::string& out) {
  const Profile& profile = analysis.profile();
  const bool inCounts = profile.conditions.perCount > 0;
  const auto valueOf = [&](Time time) { return inCounts ? profile.amount(time) : static_cast<double>(time); };
  // Only the names that are used become frames, so the frames come last.
  std::vector<NameId> frames;
  std::vector<std::size_t> frameOf(profile.names.size(), SIZE_MAX);
  Pace pace;

  out += R"({"$schema":"https://www.speedscope.app/file-format-schema.json","exporter":"elm-impact","profiles":[)";
  const char* comma = "";
  for (std::size_t thread = profile.spans.size() == 0 && !profile.threads.empty() ? 1 : 0;
       thread <= profile.threads.size(); ++thread) {
    const SpanStore& spans = profile.spansOf(thread);
    out += fmt::format(R"({}{{"type":"evented","name":{},"unit":"{}","startValue":{},"endValue":{},"events":[)",
                       std::exchange(comma, ","),
                       jsonString(thread == 0 ? "Main thread" : profile.threads[thread - 1].name),
                       inCounts ? "none" : "nanoseconds", valueOf(spans.extent().start), valueOf(spans.extent().end));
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
    out += fmt::format(R"({}{{"name":{}}})", &name == frames.data() ? "\n" : ",\n", jsonString(profile.text(name)));
    if (pace.due()) co_yield {};
  }
  out += "]}}\n";
}

}  // namespace impact
