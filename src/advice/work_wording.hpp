/// What came of playing a tape, in sentences.
#pragma once

#include "analysis/work/work_totals.hpp"

namespace impact {

/// A text for a pull request names places in the code, and none of the app's data.
enum class Values : std::uint8_t { Shown, Withheld };

/// Each is empty if there is nothing to tell.
std::string lossSentence(const WorkTotals& totals, Values values);
std::string partingSentence(const WorkTotals& totals, Values values);
/// What makes the figures tell less than they seem to.
std::vector<std::string> warningsOn(const WorkTotals& totals);

/// "+2.1%", "−98%", "0%".
std::string formatChange(const BeforeAndAfter& work);
/// "62% less work in click → Opened, and 8.1% less in start-up."
std::string gainSentence(const FixWorth& worth);
/// Why a fix is not worth keeping, if so.
std::string drawbackSentence(const FixWorth& worth);

}  // namespace impact
