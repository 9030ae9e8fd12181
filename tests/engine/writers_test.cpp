#include <random>

#include "analysis/measured.hpp"
#include "files.hpp"
#include "formats/native_format.hpp"
#include "formats/report_json.hpp"

namespace impact::test {
namespace {

/// Messages with random stacks, some of which start a wait, under names that a format could trip on.
Profile randomRecording(unsigned seed, int messages = 6) {
  std::mt19937 random(seed);
  const Stack names{"Main.a", "Main.b", "Größe.\"quoted\" 7", "</script><img onerror=x>", "back\\slash,"};
  Recording recording;
  std::int32_t wait = 0;
  for (int i = 0; i < messages; ++i) {
    std::vector<std::pair<Stack, double>> update(1 + (random() % 4));
    for (auto& [stack, length] : update) {
      while (stack.empty() || random() % 3 != 0) stack.push_back(names[random() % names.size()]);
      length = static_cast<double>(1 + (random() % 4000)) / 1000;
    }
    const double start = recording.now + static_cast<double>(random() % 9);
    if (wait != 0) {
      recording.reply("Process.sleep", wait, start);
    } else {
      recording.begin(TaskKind::Input, start);
    }
    recording.message(wait != 0 ? "Woke" : "Clicked", update, 1).calls("Main.a", 3);
    wait = random() % 2 == 0 ? recording.wait("Process.sleep") : 0;
    recording.event(EventKind::Counter, recording.name("rows", NameKind::Label), 0, i);
    recording.end().frame(recording.now + 1, recording.now, 0.5, 0.25);
    recording.event(EventKind::Mark, recording.name("here", NameKind::Label));
  }
  recording.analysis();
  return recording.profile;
}

std::string reportOf(const Profile& profile) {
  Document document(profile);
  std::string json = std::get<std::string>(writeReport(document.analysis, {}));
  const std::size_t memory = json.find("\"memoryBytes\"");
  return json.erase(memory, json.find(',', memory) - memory);
}

std::map<std::string, std::pair<double, double>> totalsOf(const Profile& profile, double scale = 1) {
  Document document(profile);
  Deadline never = Deadline::never();
  document.analysis.update(never);
  const FunctionTable& table = document.analysis.functions({}, never);
  std::map<std::string, std::pair<double, double>> totals;
  for (const NameId name : table.names()) {
    if (profile.names[name].kind == NameKind::Module || table[name].total == 0) continue;
    totals[profile.text(name)] = {std::round(profile.amount(table[name].total) * scale),
                                  std::round(profile.amount(table[name].self) * scale)};
  }
  return totals;
}

}  // namespace

TEST_CASE("the checksum is the standard CRC-32") { CHECK(native::checksum("123456789") == 0xcbf43926); }

TEST_CASE("every format gives back what it can hold") {
  for (unsigned seed = 0; seed < 25; ++seed) {
    CAPTURE(seed);
    const Profile profile = randomRecording(seed);
    const std::string saved = written(writeNative, profile);
    CHECK(reportOf(opened(saved, 1 + seed)) == reportOf(profile));
    CHECK(written(writeNative, opened(saved)) == saved);
    for (const Writer writer : {writeTrace, writeSpeedscope}) {
      const Profile again = opened(written(writer, profile), 1 + seed);
      CHECK(stacksOf(again) == stacksOf(profile, 0));
      CHECK(problemsOf(again).empty());
      CHECK(stacksOf(opened(written(writeNative, again))) == stacksOf(profile, 0));
    }
    CHECK(totalsOf(opened(written(writeCollapsed, profile))) == totalsOf(profile, 1000));
  }
}

TEST_CASE("a trace holds the marks, waits, causes and counters") {
  const std::string trace = written(writeTrace, randomRecording(1));
  for (const char* event : {R"("ph":"i","name":"here")", R"("ph":"b","name":"Process.sleep")",
                            R"("ph":"f","name":"Process.sleep")", R"("ph":"C","name":"rows")"}) {
    CHECK_THAT(trace, ContainsSubstring(event));
  }
}

TEST_CASE("a Coz file holds the curves") {
  Recording recording;
  recording.begin(TaskKind::Input, 0).message("Clicked", {{{"Main.a"}, 30}, {{"Main.b"}, 10}}).end().analysis();
  const Profile coz = opened(written(writeCoz, recording.profile));
  for (const Profile& profile : {coz, opened(written(writeCoz, coz)), opened(written(writeNative, coz))}) {
    const MeasuredPoint point = measuredPoints(profile).at(0);
    CHECK(point.mean == near(40e6));
    CHECK(profile.text(point.curves.at(0).line) == "Main.a");
    CHECK(point.curves.at(0).points.at(10).gain == near(0.375));
  }
}

TEST_CASE("our own file opens up to a cut, and says so") {
  const Profile profile = randomRecording(3, 60);
  const std::string saved = written(writeNative, profile);
  const std::string all = stacksOf(profile, 0);
  std::size_t tasks = 0;
  for (std::size_t length = 100; length < saved.size(); length += 397) {
    const Profile part = opened(saved.substr(0, length), 4096);
    CHECK_THAT(problemsOf(part), ContainsSubstring("cut short"));
    CHECK(all.starts_with(stacksOf(part, 0)));
    CHECK(part.tasks.size() >= std::exchange(tasks, part.tasks.size()));
  }
  CHECK(tasks > profile.tasks.size() * 3 / 4);
}

TEST_CASE("damage to our own file, or a later version, is refused") {
  const std::string saved = written(writeNative, randomRecording(4));
  const auto changed = [&](std::size_t at) {
    return refusal(std::string(saved).replace(at, 1, 1, static_cast<char>(saved[at] ^ 2)));
  };
  CHECK_THAT(changed(8), ContainsSubstring("version 3 of the format"));
  CHECK_THAT(changed(22), ContainsSubstring("the chunk at byte 12 does not match its checksum"));
  CHECK_THAT(changed(saved.size() - 5), ContainsSubstring("checksum"));
  CHECK_THAT(refusal(saved + saved), ContainsSubstring("comes after the end"));
  CHECK_THAT(refusal(saved.substr(0, 15)), ContainsSubstring("before the end of its first chunk"));
}

TEST_CASE("a stack 100,000 deep goes through every format") {
  constexpr std::size_t kDepth = 100'000;
  std::string line;
  std::string tree;
  for (std::size_t i = 0; i < kDepth; ++i) {
    line += i % 2 == 0 ? "a;" : "b;";
    tree += R"({"functionName":"f","id":)" + std::to_string(i) + R"(,"children":[)";
  }
  for (std::size_t i = 0; i < kDepth; ++i) tree += "]}";
  const std::string last = std::to_string(kDepth - 1);
  const Profile old = opened(R"({"head":)" + tree + R"(,"samples":[)" + last + R"(,0],"timestamps":[0,5]})", 1U << 16U);
  CHECK(old.threads.at(0).spans.depth() == kDepth);

  const Profile profile = opened(line + "c 5\n", 1U << 16U);
  for (const Writer writer : {writeNative, writeTrace, writeSpeedscope, writeCollapsed}) {
    const Profile again = opened(written(writer, profile), 1U << 16U);
    CHECK(again.threads.at(0).spans.depth() == kDepth + 1);
    CHECK(totalsOf(again).at("c") == std::pair(5.0, 5.0));
  }
}

}  // namespace impact::test
