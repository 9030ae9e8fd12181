#include "formats/tape/json_rewrite.hpp"

#include <rapidjson/reader.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <vector>

namespace impact::tape {
namespace {

// NOLINTBEGIN(readability-identifier-naming): RapidJSON chooses the names
class Rewriter : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Rewriter> {
 public:
  Rewriter(std::string_view name, const std::function<std::string(const JsonLeaf&)>& change)
      : change_(&change), levels_{{std::string(name)}} {}

  bool Null() { return writer_.Null(); }
  bool Bool(bool value) { return writer_.Bool(value); }
  bool StartObject() { return open(false) && writer_.StartObject(); }
  bool StartArray() { return open(true) && writer_.StartArray(); }
  bool EndObject(unsigned /*count*/) { return close() && writer_.EndObject(); }
  bool EndArray(unsigned /*count*/) { return close() && writer_.EndArray(); }

  bool Key(const char* text, unsigned length, bool /*copy*/) {
    levels_.back().name.assign(text, length);
    return string(changed(JsonLeaf::Kind::Key, {text, length}));
  }

  bool String(const char* text, unsigned length, bool /*copy*/) {
    const std::string result = changed(JsonLeaf::Kind::String, {text, length});
    Level& level = levels_.back();
    if (level.isList ? level.strings++ == 0 : level.name == "name" || level.name == "key")
      level.pairedName.assign(text, length);
    return string(result);
  }

  bool RawNumber(const char* text, unsigned length, bool /*copy*/) {
    const std::string result = changed(JsonLeaf::Kind::Number, {text, length});
    return writer_.RawValue(result.data(), result.size(), rapidjson::kNumberType);
  }

  [[nodiscard]] std::string result() const { return {buffer_.GetString(), buffer_.GetSize()}; }

 private:
  struct Level {
    std::string name;
    std::string pairedName;
    std::string outerName;
    bool isList = false;
    int strings = 0;
  };

  bool open(bool isList) {
    const Level& outer = levels_.back();
    levels_.push_back({isList ? outer.name : "", "", isList ? outer.outerName : outer.name, isList});
    return true;
  }

  bool close() {
    levels_.pop_back();
    return true;
  }

  bool string(const std::string& text) { return writer_.String(text.data(), static_cast<unsigned>(text.size())); }

  std::string changed(JsonLeaf::Kind kind, std::string_view text) {
    const Level& level = levels_.back();
    const bool isPaired = level.isList ? level.strings == 1 : level.name == "value";
    return (*change_)({kind, text, level.name, isPaired ? std::string_view(level.pairedName) : "", level.outerName});
  }

  const std::function<std::string(const JsonLeaf&)>* change_;
  std::vector<Level> levels_;
  rapidjson::StringBuffer buffer_;
  rapidjson::Writer<rapidjson::StringBuffer> writer_{buffer_};
};
// NOLINTEND(readability-identifier-naming)

}  // namespace

std::optional<std::string> rewriteJson(const std::string& json, std::string_view name,
                                       const std::function<std::string(const JsonLeaf&)>& change) {
  Rewriter rewriter(name, change);
  rapidjson::StringStream stream(json.c_str());
  constexpr unsigned kFlags = rapidjson::kParseIterativeFlag | rapidjson::kParseNumbersAsStringsFlag;
  if (rapidjson::Reader().Parse<kFlags>(stream, rewriter).IsError() || stream.Tell() < json.size()) return std::nullopt;
  return rewriter.result();
}

}  // namespace impact::tape
