#pragma once

#include "ui/widgets/context.hpp"

namespace impact::ui {

/// The first screen: what is wasted, the evidence, the change, and what that gains.
class FindingsPanel {
 public:
  void draw(Context& context);

 private:
  void card(Context& context, const StoredFinding& finding, bool open);

  /// The id of the finding that is shown in full. If there is no such finding, the first is.
  std::string open_;
  /// The action that the user chose, now and at the last draw.
  std::string action_;
  std::string actionBefore_;
};

}  // namespace impact::ui
