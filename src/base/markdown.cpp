#include "base/markdown.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace impact {
namespace {

bool isControl(char letter) { return static_cast<unsigned char>(letter) < ' '; }

bool beginsMarkup(std::string_view text, std::size_t at) {
  const std::string_view before = text.substr(0, at);
  switch (text[at]) {
    // GitHub makes links of `https://…` and `www.…`, and a line that begins with `1.` or `-` is a list.
    case ':': return text.substr(at).starts_with("://");
    case '.':
    case ')':
      return before.ends_with("www") || (at > 0 && before.find_first_not_of("0123456789") == std::string_view::npos &&
                                         text.substr(at + 1).starts_with(' '));
    case '-':
    case '+':
    case '=': return at == 0;
    default: return std::string_view("\\`*_[]<>|#&~@$").find(text[at]) != std::string_view::npos;
  }
}

}  // namespace

std::string markdownText(std::string_view text) {
  std::string markdown;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (beginsMarkup(text, i)) {
      markdown += fmt::format("&#{};", static_cast<int>(text[i]));
    } else {
      markdown += isControl(text[i]) ? ' ' : text[i];
    }
  }
  return markdown;
}

std::string markdownWithCode(std::string_view sentence) {
  // A name has brought backticks of its own. Two in a row would also open a span that a single one does not close.
  if (std::ranges::count(sentence, '`') % 2 != 0 || sentence.find("``") != std::string_view::npos ||
      std::ranges::any_of(sentence, isControl))
    return markdownText(sentence);
  std::string markdown;
  for (std::size_t open = sentence.find('`'); open != std::string_view::npos; open = sentence.find('`')) {
    const std::size_t end = sentence.find('`', open + 1) + 1;
    markdown += markdownText(sentence.substr(0, open));
    markdown += sentence.substr(open, end - open);
    sentence.remove_prefix(end);
  }
  return markdown + markdownText(sentence);
}

std::string markdownTable(const std::vector<std::vector<std::string>>& rows, std::size_t firstNumber,
                          std::size_t endNumber) {
  std::string markdown;
  for (const std::vector<std::string>& row : rows) {
    for (const std::string& cell : row) markdown += "| " + markdownText(cell) + " ";
    markdown += "|\n";
    if (&row != &rows.front()) continue;
    for (std::size_t i = 0; i < row.size(); ++i) markdown += i >= firstNumber && i < endNumber ? "| --: " : "| --- ";
    markdown += "|\n";
  }
  return markdown;
}

std::string markdownDiff(std::string_view patch) {
  std::string fence = "```";
  while (patch.find(fence) != std::string_view::npos) fence += '`';
  return fmt::format("{0}diff\n{1}{2}{0}\n", fence, patch, patch.ends_with('\n') ? "" : "\n");
}

}  // namespace impact
