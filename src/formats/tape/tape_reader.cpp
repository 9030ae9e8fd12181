#include <fmt/format.h>

#include <charconv>

#include "formats/common/checksum.hpp"
#include "formats/common/reader.hpp"
#include "formats/tape/entry_json.hpp"
#include "formats/tape/tape_format.hpp"

namespace impact::tape {
namespace {

constexpr std::string_view kClosing = R"({"entries":)";
/// A file that has shown no tape's first line by then is refused, however long that line may be.
constexpr std::size_t kMaxOpeningBytes = 4096;
constexpr const char* kNoTape =
    "It is not a tape. File > Save a tape, ElmImpact.tape() and `elm-impact record --tape` make one.";

}  // namespace

std::string closingLine(std::size_t entries, std::uint32_t checksum) {
  return fmt::format(R"({}{},"crc32":"{:08x}"}})", kClosing, entries, checksum);
}

std::vector<Taped> TapeReader::feed(std::string_view bytes) {
  std::vector<Taped> entries;
  bytes_ += bytes.size();
  if (bytes_ > kMaxBytes)
    fail(fmt::format("It is larger than {} MB, which is the limit for a tape.", kMaxBytes >> 20U));
  while (!failure_ && !bytes.empty()) {
    const std::size_t end = bytes.find('\n');
    rest_.append(bytes.substr(0, end));
    if (end == std::string_view::npos) break;
    bytes.remove_prefix(end + 1);
    readLine(std::exchange(rest_, {}), entries);
  }
  if (!hasBegun_ && bytes_ > kMaxOpeningBytes) fail(kNoTape);
  return entries;
}

void TapeReader::finish() {
  const std::string_view last = trimmed(rest_);
  const bool isCut = hasBegun_ && !hasEnded_ && !(last.starts_with(kClosing) && last.ends_with('}'));
  std::vector<Taped> none;
  if (!failure_ && !isCut) readLine(last, none);
  if (!hasBegun_) fail(bytes_ == 0 ? "It is empty." : kNoTape);
  if (!hasEnded_) fail(fmt::format("It is cut short, after line {}.", line_));
}

void TapeReader::readLine(std::string_view line, std::vector<Taped>& entries) {
  ++line_;
  line = trimmed(line);
  if (line.empty()) return;
  if (!hasBegun_) {
    readOpening(line);
  } else if (hasEnded_) {
    fail(fmt::format("It goes on after its end, at line {}. Two tapes cannot be joined.", line_));
  } else if (line.starts_with(kClosing)) {
    hasEnded_ = true;
    if (const std::string right = closingLine(entries_, checksum_); line != right) {
      fail(
          "It is damaged, or has been edited: its lines do not match their checksum. To keep an edit of your own, "
          "make its last line " +
          right);
    }
  } else {
    auto [entry, fault] = parseEntry(line);
    if (entry && entries_++ == 0 && !std::holds_alternative<taped::Run>(*entry)) fault = "it is not the start of a run";
    if (fault.empty()) entries.push_back(std::move(*entry));
    if (!fault.empty()) fail(fmt::format("It is damaged at line {}: {}.", line_, fault));
  }
  checksum_ = checksum(line, checksum_);
}

void TapeReader::readOpening(std::string_view line) {
  int version = 0;
  if (line.starts_with(kOpening)) std::from_chars(line.data() + kOpening.size(), line.data() + line.size(), version);
  hasBegun_ = version > 0;
  if (line == "{") fail("It is not a tape, or it has been reformatted. A tape has one line for each entry.");
  if (!hasBegun_) fail(kNoTape);
  if (version > kVersion)
    fail(fmt::format("It is a tape of version {}, and this elm-impact plays up to {}. Upgrade it.", version, kVersion));
}

void TapeReader::fail(const std::string& cause) {
  if (!failure_) failure_ = cause;
}

}  // namespace impact::tape
