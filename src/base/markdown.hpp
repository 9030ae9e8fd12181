/// Markdown in which a name or a sentence from a profile stays text, whatever letters it has.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace impact {

/// On one line, with every letter that could begin markup written as an entity.
std::string markdownText(std::string_view text);
/// The same for a sentence of ours, in which what stands between two backticks stays code.
std::string markdownWithCode(std::string_view sentence);
/// The first row is the header. The columns from `firstNumber` up to `endNumber` are aligned to the right.
std::string markdownTable(const std::vector<std::vector<std::string>>& rows, std::size_t firstNumber = 0,
                          std::size_t endNumber = 0);
/// A block of code, in a fence that nothing inside it can close.
std::string markdownDiff(std::string_view patch);

}  // namespace impact
