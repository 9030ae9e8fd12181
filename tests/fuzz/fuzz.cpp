/// libFuzzer's entry. FUZZ_TARGET chooses `ring`, `native`, `tape` or, for the readers of text, anything else.
/// Whatever is read must survive every analysis and every writer, and be read back from our own format.
#include <fuzzer/FuzzedDataProvider.h>

#include <cstdio>
#include <cstdlib>

#include "analysis/compare/diff.hpp"
#include "capture/decoder.hpp"
#include "formats/import.hpp"
#include "formats/native/native_format.hpp"
#include "formats/tape/entry_json.hpp"
#include "formats/tape/tape_format.hpp"
#include "profile/merge.hpp"
#include "report/comparison_json.hpp"
#include "report/exports.hpp"
#include "report/report_json.hpp"

namespace impact {
namespace {

constexpr int kNames = 12;

std::optional<Profile> read(std::string_view bytes, std::size_t piece, bool mustOpen) {
  Import import;
  for (std::size_t at = 0; at < bytes.size() && import.feed(bytes.substr(at, piece)); at += piece) {
  }
  Deadline never = Deadline::never();
  import.finish(never);
  if (!import.failure()) return import.take();
  if (!mustOpen) return std::nullopt;
  std::fprintf(stderr, "What was written cannot be read: %s\n", import.failure()->c_str());
  std::abort();
}

void exercise(Profile profile, std::size_t choice) {
  Deadline never = Deadline::never();
  Document document(std::move(profile));
  writeReport(document.analysis, {});
  std::string out;
  exportAs(DataFormat::ElmImpact, document.analysis, out).runUntil(never);
  Document again(*read(out, out.size(), true));

  out.clear();
  const std::array formats{DataFormat::Trace, DataFormat::Speedscope, DataFormat::Collapsed, DataFormat::Coz};
  if (choice % 8 < formats.size()) {
    exportAs(formats.at(choice % 8), document.analysis, out).runUntil(never);
  } else if (choice % 8 < 6) {
    Comparison comparison;
    compare(document.analysis, again.analysis, {}, comparison).runUntil(never);
    if (comparison.obstacle.empty()) writeComparison(again.profile, comparison, 0);
  } else if (!merge(again.profile, document.profile, "other",
                    choice % 2 == 0 ? std::optional(-kSecond) : std::nullopt)) {
    writeReport(again.analysis, {});
  }
}

/// Chance never gets a checksum right, so the input is the version, in one byte, and one chunk's contents.
std::string sealed(std::string_view items) {
  const std::uint32_t version = items.empty() ? 1 : static_cast<unsigned char>(items.front());
  items.remove_prefix(items.empty() ? 0 : 1);
  std::string file(native::kMagic);
  for (const std::uint32_t word : {version, static_cast<std::uint32_t>(items.size()), checksum(items)}) {
    for (unsigned shift = 0; shift < 32; shift += 8) file += static_cast<char>(word >> shift);
  }
  return file.append(items);
}

/// Whatever entries can be read must survive having their secrets replaced, and then be read back.
void exerciseTape(std::string_view bytes, std::size_t piece) {
  tape::TapeReader reader;
  std::string recorded;
  for (std::size_t at = 0; at < bytes.size(); at += piece) {
    for (const Taped& entry : reader.feed(bytes.substr(at, piece)))
      recorded += tape::jsonOf(entry, tape::Fields::All) + "\n";
  }
  reader.finish();
  const WrittenTape written = tape::write(recorded, false);
  tape::TapeReader again;
  again.feed(written.text);
  again.finish();
  if (!again.failure()) return;
  std::fprintf(stderr, "What was written cannot be read: %s %s\n", written.error.c_str(), again.failure()->c_str());
  std::abort();
}

/// Records that are mostly plausible, so that they get past the first checks, and now and then anything.
class RingMaker {
 public:
  explicit RingMaker(FuzzedDataProvider& data) : data_(&data) {}

  std::array<std::vector<std::int32_t>, 2> lanes;

  void addRecord() {
    const int type = data_->ConsumeIntegralInRange(0, kRecordTypeCount + 1);
    const double time = real();
    switch (type) {
      case 0:
        add(0, record::TaskBegin{time, ++serial_, small(kTaskKindCount), small(kNames), serial_ - small(8),
                                 time - small(4), small(2)});
        break;
      case 1: add(0, record::TaskEnd{time, ++serial_, real()}); break;
      case 2: add(0, record::Enter{time, ++serial_, small(kNames), small(kRoleCount), small(3)}); break;
      case 3: add(0, record::Exit{time, ++serial_}); break;
      case 4: add(data_->ConsumeBool() ? 1 : 0, record::Stack{time, serial_ - small(2), small(3)}); break;
      case 5:
        add(0, record::Event{time, ++serial_, small(kEventKindCount), small(kNames), serial_ - small(8), real(),
                             small(4)});
        break;
      case 6: add(0, record::Calls{}); break;
      case 7: add(0, record::Lazy{small(kNames), small(9), small(9), small(9), real()}); break;
      default: lanes.at(static_cast<std::size_t>(type % 2)).push_back(data_->ConsumeIntegral<std::int32_t>());
    }
  }

 private:
  std::int32_t small(int count) {
    const int byte = data_->ConsumeIntegral<std::uint8_t>();
    return byte == UINT8_MAX ? data_->ConsumeIntegralInRange(INT32_MIN / 2, INT32_MAX) : byte % count;
  }

  double real() {
    const int byte = data_->ConsumeIntegral<std::uint8_t>();
    return byte == UINT8_MAX ? std::bit_cast<double>(data_->ConsumeIntegral<std::uint64_t>()) : now_ += byte / 8.0;
  }

  template <typename Record>
  void add(std::size_t which, const Record& record) {
    std::vector<std::int32_t>& lane = lanes.at(which);
    const auto tail = data_->ConsumeIntegralInRange<std::size_t>(0, 4);
    lane.push_back(
        static_cast<std::int32_t>(static_cast<std::size_t>(Record::kType) | ((1 + Record::kWords + tail) << 8U)));
    lane.resize(lane.size() + Record::kWords);
    if constexpr (Record::kWords > 0) std::memcpy(&lane[lane.size() - Record::kWords], &record, sizeof(Record));
    for (std::size_t i = 0; i < tail; ++i) lane.push_back(small(kNames));
  }

  FuzzedDataProvider* data_;
  std::int32_t serial_ = 0;
  double now_ = 0;
};

Profile decoded(FuzzedDataProvider& data) {
  Profile profile{.portPairs = {{"name 7", "name 7"}}, .watched = {"name 0", "name 7"}};
  Decoder decoder(profile, data.ConsumeBool() ? 1500 : SIZE_MAX);
  for (int i = 0; i < kNames; ++i) {
    const NameId name = profile.names.add({"name " + std::to_string(i), static_cast<NameKind>(i % kNameKindCount)});
    decoder.addProbe({name, static_cast<SiteKind>(i % kSiteKindCount), 0, 0, static_cast<NameId>(i % 3)});
  }
  RingMaker ring(data);
  while (data.remaining_bytes() > 0) ring.addRecord();
  decoder.decode(ring.lanes[0], ring.lanes[1]);
  return profile;
}

}  // namespace
}  // namespace impact

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace impact;
  const char* chosen = std::getenv("FUZZ_TARGET");
  const std::string_view target = chosen != nullptr ? chosen : "";
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  FuzzedDataProvider provider(data, size);
  std::optional<Profile> profile;
  if (target == "tape") {
    exerciseTape(bytes, 1 + (size % 97));
  } else if (target == "ring") {
    profile = decoded(provider);
  } else {
    profile = read(target == "native" ? sealed(bytes) : std::string(bytes), 1 + (size % 97), false);
  }
  if (profile) exercise(std::move(*profile), size);
  return 0;
}
