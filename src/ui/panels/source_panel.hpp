#pragma once

#include "analysis/totals/line_figures.hpp"
#include "ui/widgets/context.hpp"

namespace impact::ui {

/// One Elm module, with time and calls beside its lines.
class SourcePanel {
 public:
  void draw(Context& context);

 private:
  void lines(Context& context, const Listing& listing, const std::map<std::int32_t, LineFigures>& figures,
             std::int32_t reveal);

  /// The module and the calls that the page was last asked for, and how many answers there had been by then.
  std::string asked_;
  int listingsBefore_ = 0;
  /// The function that was last brought into view.
  NameId revealed_ = NameId::None;
};

}  // namespace impact::ui
