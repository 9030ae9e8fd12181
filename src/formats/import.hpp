#pragma once

#include <variant>

#include "formats/common/reader.hpp"

namespace impact {

/// Reads a file of any format, which it tells by the content. Text must be UTF-8 without a BOM.
class Import {
 public:
  /// Returns whether reading may go on.
  bool feed(std::string_view bytes);
  /// After the last bytes. Returns whether it is done, well or badly.
  bool finish(Deadline& deadline);

  /// Names the cause and the place.
  [[nodiscard]] const std::optional<std::string>& failure() const { return builder_.failure(); }
  Profile take() { return std::move(builder_.profile); }

 private:
  void chooseReader();

  Builder builder_;
  std::string head_;
  std::unique_ptr<Reader> reader_;
  std::optional<Work> finishing_;
};

}  // namespace impact
