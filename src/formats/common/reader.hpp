/// What the readers of all formats share.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "base/work.hpp"
#include "formats/common/json_stream.hpp"
#include "profile/profile.hpp"

namespace impact {

/// The profile that a file is read into, and what was wrong with the file.
class Builder {
 public:
  Builder();

  Profile profile;

  /// Only the first failure is kept.
  void fail(std::string message);
  [[nodiscard]] const std::optional<std::string>& failure() const { return failure_; }
  /// `what` is a phrase that a count can follow.
  void repaired(const char* what, std::int64_t count = 1);

  NameId name(std::string_view text, NameKind kind);
  /// A compiled Elm name is turned back into Elm's, and gets its module and package.
  /// Functions of one name are different ones if their `origin` differs.
  NameId function(std::string_view text, NameKind kind = NameKind::Function, std::string_view source = {},
                  std::string_view origin = {});
  /// A JavaScript function. One without a name is named by its place.
  NameId scriptFunction(std::string_view name, std::string_view url, std::int64_t line);
  /// Valid until the next is added.
  SpanStore& addThread(std::string name);

  /// Each counts against its limit, and returns whether reading may go on.
  bool admitSpans(std::size_t count, std::size_t depth);
  bool admitEvent();

  /// Fixes the window and lists the repairs.
  void complete();

 private:
  std::optional<std::string> failure_;
  std::map<const char*, std::int64_t> repairs_;
  std::size_t spans_ = 0;
  std::size_t events_ = 0;
};

class Reader {
 public:
  virtual ~Reader() = default;
  virtual void feed(std::string_view bytes) = 0;
  /// After the last bytes.
  virtual Work finish() = 0;
};

/// The reader of a format that is JSON. It is given every value, and finds those that are its own.
class JsonFormat : public JsonHandler {
 public:
  [[nodiscard]] virtual bool recognised() const = 0;
  /// Whether a file that stops short still makes sense.
  [[nodiscard]] virtual bool mayStopShort() const { return false; }
  virtual Work finish() = 0;
};

/// The reader of a format that has one record on each line.
class LineReader : public Reader {
 public:
  explicit LineReader(Builder& builder) : builder_(&builder) {}
  void feed(std::string_view bytes) override;
  Work finish() override;

 protected:
  /// Without the space around it, and never empty.
  virtual void line(std::string_view text) = 0;
  virtual Work build() = 0;

  Builder& builder() { return *builder_; }
  [[nodiscard]] std::int64_t lineNumber() const { return lines_; }

 private:
  Builder* builder_;
  std::string partial_;
  std::int64_t lines_ = 0;
  bool afterReturn_ = false;
};

/// `file:line`, without the query, fragment and credentials of a URL. Either part may be missing.
std::string sourceOf(std::string_view file, std::int64_t line);

std::string_view trimmed(std::string_view text);

std::unique_ptr<Reader> nativeReader(Builder& builder);
std::unique_ptr<Reader> cozReader(Builder& builder);
std::unique_ptr<Reader> collapsedReader(Builder& builder);
std::unique_ptr<JsonFormat> traceReader(Builder& builder);
std::unique_ptr<JsonFormat> cpuProfileReader(Builder& builder);
std::unique_ptr<JsonFormat> speedscopeReader(Builder& builder);
std::unique_ptr<JsonFormat> firefoxReader(Builder& builder);
std::unique_ptr<JsonFormat> safariReader(Builder& builder);

}  // namespace impact
