#pragma once

#include "ui/widgets/context.hpp"

namespace impact::ui {

/// Opening, saving, merging and sharing.
class FileMenu {
 public:
  static constexpr const char* kPopup = "files";

  /// If it has been opened.
  void draw(Context& context);
  /// How a file that is being read or written is getting on, and the latest notice.
  static void drawStatus(Context& context);

 private:
  std::string offset_;
};

}  // namespace impact::ui
