#include "formats/import.hpp"

#include "formats/native/native_format.hpp"
#include "formats/tape/tape_format.hpp"

namespace impact {
namespace {

constexpr std::size_t kHeadBytes = 4096;
constexpr std::size_t kMaxLeadingSpace = std::size_t{1} << 20U;

/// Offers a JSON text to each format that is JSON, until one of them knows it for its own.
class JsonReader : public Reader, JsonHandler {
 public:
  explicit JsonReader(Builder& builder) : builder_(&builder) {
    for (const auto make : {traceReader, speedscopeReader, cpuProfileReader, firefoxReader, safariReader})
      formats_.push_back(make(builder));
  }

  void feed(std::string_view bytes) override {
    if (const auto failure = stream_.feed(bytes, false)) builder_->fail(failure->message);
  }

  Work finish() override {
    const auto failure = stream_.feed({}, true);
    const bool forgiven = failure && failure->cutShort && chosen_ != nullptr && chosen_->mayStopShort();
    if (failure && !forgiven) {
      builder_->fail(failure->message);
    } else if (chosen_ == nullptr) {
      builder_->fail(
          "It is JSON, but not a profile: it has no traceEvents, profiles, nodes, head, meta.interval, "
          "recording.samples or recording.sampleStackTraces.");
    } else {
      if (failure) builder_->profile.gaps.push_back({failure->message + " The events before that were read."});
      for (Work work = chosen_->finish(); work.step();) co_yield {};
    }
  }

 private:
  template <typename Action>
  void offer(Action action) {
    if (builder_->failure()) return;
    if (chosen_ != nullptr) {
      action(*chosen_);
      return;
    }
    for (const auto& format : formats_) {
      action(*format);
      if (format->recognised()) chosen_ = format.get();
    }
  }

  void open(JsonPath path) override {
    offer([&](JsonFormat& format) { format.open(path); });
  }
  void close(JsonPath path) override {
    offer([&](JsonFormat& format) { format.close(path); });
  }
  void value(JsonPath path, JsonValue value) override {
    offer([&](JsonFormat& format) { format.value(path, value); });
  }

  Builder* builder_;
  std::vector<std::unique_ptr<JsonFormat>> formats_;
  JsonFormat* chosen_ = nullptr;
  JsonStream stream_{*this};
};

bool isCoz(std::string_view text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  return std::ranges::any_of(std::array{"startup", "experiment", "runtime"}, [&](const std::string& type) {
    const std::size_t key = line.find("\"type\"");
    const bool inJson = line.starts_with('{') && key != std::string_view::npos && line.find('[') > key &&
                        line.substr(key, type.size() + 12).find('"' + type + '"') != std::string_view::npos;
    return inJson || (line.starts_with(type + '\t') && line.find('=') != std::string_view::npos);
  });
}

/// Files of other profilers that are not read. Some have lines that look like collapsed stacks.
std::optional<std::string_view> unreadFormat(std::string_view text) {
  const auto hasLine = [&](const std::string& start) {
    return text.starts_with(start) || text.find('\n' + start) != std::string_view::npos;
  };
  if (hasLine("# callgrind format") || hasLine("events: ") || hasLine("fn=")) return "a callgrind file";
  if (text.starts_with('{') && text.find("\"node_fields\"") != std::string_view::npos) return "a heap snapshot";
  if (hasLine("v8-version,")) return "a log of V8's (node --prof)";
  if (text.starts_with("PERFILE2")) return "a perf.data file";
  return std::nullopt;
}

/// A collapsed stack can begin with a bracket too, as in `[unknown];main 3`.
bool isJson(std::string_view text) {
  if (!text.starts_with('{') && !text.starts_with('[')) return false;
  const std::string_view rest = trimmed(text.substr(1));
  return rest.empty() || std::string_view("\"{}[]").find(rest.front()) != std::string_view::npos;
}

}  // namespace

bool Import::feed(std::string_view bytes) {
  if (failure()) return false;
  if (reader_) {
    reader_->feed(bytes);
  } else if (head_.append(bytes).size() > kMaxLeadingSpace || trimmed(head_).size() >= kHeadBytes) {
    chooseReader();
  }
  return !failure();
}

void Import::chooseReader() {
  const std::string_view text = trimmed(head_).substr(0, kHeadBytes);
  if (head_.starts_with(native::kMagic)) {
    reader_ = nativeReader(builder_);
  } else if (text.empty()) {
    builder_.fail("It is empty.");
  } else if (text.starts_with(tape::kOpening)) {
    builder_.fail("It is a tape, and not a profile. `elm-impact play TAPE APP.js -o PROFILE` makes a profile of it.");
  } else if (const auto format = unreadFormat(text)) {
    builder_.fail("It is " + std::string(*format) + ", which elm-impact does not read.");
  } else if (text.find('\0') != std::string_view::npos) {
    builder_.fail("It is a binary file, and does not begin as a profile of elm-impact's does.");
  } else if (isCoz(text)) {
    reader_ = cozReader(builder_);
  } else if (isJson(text)) {
    reader_ = std::make_unique<JsonReader>(builder_);
  } else {
    reader_ = collapsedReader(builder_);
  }
  if (reader_) reader_->feed(std::exchange(head_, {}));
}

bool Import::finish(Deadline& deadline) {
  if (!reader_ && !failure()) chooseReader();
  if (failure()) return true;
  if (!finishing_) finishing_.emplace(reader_->finish());
  if (!finishing_->runUntil(deadline)) return failure().has_value();
  builder_.complete();
  if (builder_.profile.conditions.capture == Capture::Imported && builder_.profile.isEmpty())
    builder_.fail("It holds no samples, spans or events.");
  return true;
}

}  // namespace impact
