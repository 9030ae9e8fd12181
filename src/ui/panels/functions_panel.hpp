#pragma once

#include "ui/widgets/context.hpp"

namespace impact::ui {

/// Calls, time and gain for each function or module, and the callers and callees of the selected one.
class FunctionsPanel {
 public:
  void draw(Context& context);

 private:
  std::string filter_;
  bool callersByCount_ = true;
};

}  // namespace impact::ui
