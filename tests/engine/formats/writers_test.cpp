#include <random>

#include "analysis/causal/coz_curves.hpp"
#include "formats/native/native_values.hpp"
#include "report/report_json.hpp"
#include "support/files.hpp"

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

/// Puts a chunk after the first.
std::string withChunk(std::string file, const std::string& contents) {
  std::string chunk;
  native::appendFixed(chunk, contents.size(), 4);
  native::appendFixed(chunk, checksum(contents), 4);
  const std::size_t first = native::fixedAt(std::string_view(file).substr(native::kFileHeaderBytes, 4));
  return file.insert(native::kFileHeaderBytes + native::kChunkHeaderBytes + first, chunk + contents);
}

}  // namespace

TEST_CASE("the checksum is the standard CRC-32") { CHECK(checksum("123456789") == 0xcbf43926); }

TEST_CASE("every format gives back what it can hold") {
  for (unsigned seed = 0; seed < 25; ++seed) {
    CAPTURE(seed);
    const Profile profile = randomRecording(seed);
    const std::string saved = written(DataFormat::ElmImpact, profile);
    CHECK(reportOf(opened(saved, 1 + seed)) == reportOf(profile));
    CHECK(written(DataFormat::ElmImpact, opened(saved)) == saved);
    for (const DataFormat format : {DataFormat::Trace, DataFormat::Speedscope}) {
      const Profile again = opened(written(format, profile), 1 + seed);
      CHECK(stacksOf(again) == stacksOf(profile, 0));
      CHECK(problemsOf(again).empty());
      CHECK(stacksOf(opened(written(DataFormat::ElmImpact, again))) == stacksOf(profile, 0));
    }
    CHECK(totalsOf(opened(written(DataFormat::Collapsed, profile))) == totalsOf(profile, 1000));
  }
}

TEST_CASE("a trace holds the marks, waits, causes and counters") {
  const std::string trace = written(DataFormat::Trace, randomRecording(1));
  for (const char* event : {R"("ph":"i","name":"here")", R"("ph":"b","name":"Process.sleep")",
                            R"("ph":"f","name":"Process.sleep")", R"("ph":"C","name":"rows")"}) {
    CHECK_THAT(trace, ContainsSubstring(event));
  }
}

TEST_CASE("a Coz file holds the curves") {
  Recording recording;
  recording.begin(TaskKind::Input, 0).message("Clicked", {{{"Main.a"}, 30}, {{"Main.b"}, 10}}).end().analysis();
  const Profile coz = opened(written(DataFormat::Coz, recording.profile));
  for (const Profile& profile :
       {coz, opened(written(DataFormat::Coz, coz)), opened(written(DataFormat::ElmImpact, coz))}) {
    const CozPoint point = cozPoints(profile).at(0);
    CHECK(point.mean == near(40e6));
    CHECK(profile.text(point.curves.at(0).line) == "Main.a");
    CHECK(point.curves.at(0).points.at(10).gain == near(0.375));
  }
}

TEST_CASE("our own file opens up to a cut, and says so") {
  const Profile profile = randomRecording(3, 60);
  const std::string saved = written(DataFormat::ElmImpact, profile);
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
  const std::string saved = written(DataFormat::ElmImpact, randomRecording(4));
  const auto changed = [&](std::size_t at) {
    return refusal(std::string(saved).replace(at, 1, 1, static_cast<char>(saved[at] ^ 4)));
  };
  CHECK_THAT(changed(8), ContainsSubstring("version 6 of the format"));
  CHECK_THAT(changed(22), ContainsSubstring("the chunk at byte 12 does not match its checksum"));
  CHECK_THAT(changed(saved.size() - 5), ContainsSubstring("checksum"));
  CHECK_THAT(refusal(saved + saved), ContainsSubstring("comes after the end"));
  CHECK_THAT(refusal(saved.substr(0, 15)), ContainsSubstring("before the end of its first chunk"));
}

TEST_CASE("a section of a later release is skipped if it may be, and otherwise refused") {
  const Profile profile = randomRecording(5);
  const std::string saved = written(DataFormat::ElmImpact, profile);
  const Profile skipped = opened(withChunk(saved, "news and what it holds"));
  CHECK(stacksOf(skipped, 0) == stacksOf(profile, 0));
  CHECK_THAT(problemsOf(skipped), ContainsSubstring("only a later elm-impact reads them: 1"));
  CHECK_THAT(refusal(withChunk(saved, "NEWS and what it holds")), ContainsSubstring("needs a later elm-impact"));
}

TEST_CASE("a struct in a section may have fewer fields than we know, or more") {
  Profile profile = randomRecording(5);
  profile.verifications.push_back({"Clicked", "Main.a", 0.5, 0.25, 0.2, 0.1, 0.3});
  const std::string saved = written(DataFormat::ElmImpact, profile);
  CHECK(opened(saved).verifications == profile.verifications);

  // Two texts take 4 bytes, and seven reals 56.
  using namespace std::string_literals;
  const Profile read = opened(withChunk(saved, "vrfy\4\1P\1f"s + "\77\1Q\1g" + std::string(56, '\0') + "new"));
  REQUIRE(read.verifications.size() == 3);
  CHECK(read.verifications[0] == Verification{"P", "f"});
  CHECK(read.verifications[1] == Verification{"Q", "g"});
}

TEST_CASE("realms and sites are saved") {
  Recording page;
  const auto lambda = page.probe("Main.f", "Main.f", false);
  page.begin(TaskKind::Input, 0).probes({page.probe("Main.f")}, 1).probes({page.probe("Main.f"), lambda}, 3).end();
  page.analysis();
  page.profile.realms.push_back({"parser.js", RealmKind::Worker, {}});
  Decoder worker(page.profile, SIZE_MAX, RealmId{1});
  worker.addProbe({page.name("Parser.run")});
  std::vector<std::int32_t> lane;
  Recording::write(lane, record::TaskBegin{10, 100, static_cast<int>(TaskKind::Port), 0, 0, 10});
  Recording::write(lane, record::Stack{17, 100, 0}, {0});
  Recording::write(lane, record::TaskEnd{17, 101, 17});
  worker.decode(lane, {});

  const Profile read = opened(written(DataFormat::ElmImpact, page.profile));
  CHECK(read.realms.at(1).kind == RealmKind::Worker);
  CHECK(read.tasks.back().realm == RealmId{1});
  CHECK(stacksOf(read, 0, kMillisecond) == "Main.f 4");
  CHECK(stacksOf(read, 1, kMillisecond) == "Parser.run 7");
  CHECK_THAT(reportOf(read), ContainsSubstring(R"({"kind":"lambda","ordinal":0,"calls":0,"total":3,"self":3})"));
  CHECK_THAT(reportOf(read), ContainsSubstring(R"({"kind":"definition","ordinal":0,"calls":0,"total":4,"self":1})"));
}

TEST_CASE("two functions of one name stay apart in every format") {
  const Profile profile = opened(fixture("same-name.cpuprofile"));
  const std::string expected = "handle (orders.js:10) 3000, handle (users.js:42) 1000";
  CHECK(stacksOf(profile) == expected);
  for (const DataFormat format : {DataFormat::ElmImpact, DataFormat::Trace, DataFormat::Speedscope})
    CHECK(stacksOf(opened(written(format, profile))) == expected);
  CHECK(written(DataFormat::Collapsed, profile) == "handle (orders.js:10) 3000\nhandle (users.js:42) 1000\n");
  CHECK(written(DataFormat::ElmImpact, profile).find("secret") == std::string::npos);
  CHECK(stacksOf(opened("$author$project$Grid$view 2\n$someone$elm_grid$Grid$view 1\n"), 1, kMillisecond) ==
        "Grid.view 2, Grid.view (someone/elm-grid) 1");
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
  CHECK(old.realms.at(1).spans.depth() == kDepth);

  const Profile profile = opened(line + "c 5\n", 1U << 16U);
  for (const DataFormat format :
       {DataFormat::ElmImpact, DataFormat::Trace, DataFormat::Speedscope, DataFormat::Collapsed}) {
    const Profile again = opened(written(format, profile), 1U << 16U);
    CHECK(again.realms.at(1).spans.depth() == kDepth + 1);
    CHECK(totalsOf(again).at("c") == std::pair(5.0, 5.0));
  }
}

}  // namespace impact::test
