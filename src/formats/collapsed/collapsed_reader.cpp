/// Collapsed stacks: `root;child;leaf count` on each line.
#include <fmt/format.h>

#include "formats/common/numbers.hpp"
#include "formats/common/stack_samples.hpp"

namespace impact {
namespace {

/// With no stack in this many lines, the file is something else.
constexpr std::int64_t kMostLeadingJunk = 10'000;

class CollapsedReader : public LineReader {
 public:
  explicit CollapsedReader(Builder& builder) : LineReader(builder), samples_(builder) {}

 private:
  void line(std::string_view text) override {
    const std::size_t space = text.find_last_of(" \t");
    const std::optional<double> count =
        space == std::string_view::npos ? std::nullopt : parseNumber(text.substr(space + 1));
    if (!count || *count < 0 || text.starts_with("# ")) {
      if (junk_++ == 0) firstJunk_ = lineNumber();
      if (junk_ > kMostLeadingJunk && samples_.size() == 0) refuse();
      return;
    }
    frames_.clear();
    for (std::string_view rest = trimmed(text.substr(0, space)); !rest.empty();) {
      const std::size_t end = std::min(rest.size(), rest.find(';'));
      frames_.push_back(static_cast<std::uint32_t>(builder().function(rest.substr(0, end))));
      rest.remove_prefix(std::min(rest.size(), end + 1));
    }
    samples_.add(frames_);
    samples_.weights.push_back(*count);
  }

  Work build() override {
    if (junk_ > static_cast<std::int64_t>(samples_.size()) * 4) refuse();
    builder().repaired("Lines skipped because they are not a stack and a count", junk_);
    return samples_.build("Stacks", {}, weighInCounts(builder(), samples_.total()));
  }

  void refuse() {
    builder().fail(
        fmt::format("It is in no format that elm-impact reads: not its own, JSON or Coz, and line {} is not a "
                    "collapsed stack such as \"main;draw 12\".",
                    firstJunk_));
  }

  StackSamples samples_;
  std::vector<std::uint32_t> frames_;
  std::int64_t junk_ = 0;
  std::int64_t firstJunk_ = 0;
};

}  // namespace

std::unique_ptr<Reader> collapsedReader(Builder& builder) { return std::make_unique<CollapsedReader>(builder); }

}  // namespace impact
