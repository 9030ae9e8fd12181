/// Makes text fit a width, in the current font.
#pragma once

#include <string>
#include <string_view>

namespace impact::ui {

float textWidth(std::string_view text);

/// With line breaks at spaces, but not between a number and its unit. Only a word that fills a line is split.
std::string wrapped(std::string_view text, float width);

/// With an ellipsis in place of its end.
std::string elided(std::string_view text, float width);

/// Drops the leading modules of the names in a text until it fits, but keeps what tells a name apart:
/// `Page.Article.Feed.view` gets no shorter than `Feed.view`. Of `click → Page.Saved`, the event goes last.
std::string shortened(std::string_view text, float width);

}  // namespace impact::ui
