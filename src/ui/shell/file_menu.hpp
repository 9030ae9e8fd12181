#pragma once

#include "ui/widgets/context.hpp"

namespace impact::ui {

/// Opening, saving, merging and sharing.
class FileMenu {
 public:
  static constexpr const char* kPopup = "files";

  /// If it has been opened.
  void draw(Context& context);
  /// How a file that is being read or written is getting on, or the latest notice. It floats, so nothing moves for it.
  static void drawNotice(Context& context);
  /// To undo Clear, or to take a baseline.
  static void drawOffers(Context& context);

 private:
  std::string offset_;
};

}  // namespace impact::ui
