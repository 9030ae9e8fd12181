#include "wasm/browser_glyphs.hpp"

#include <emscripten/val.h>
#include <imgui_internal.h>

#include <cmath>
#include <string>
#include <vector>

namespace impact {
namespace {

using emscripten::val;

/// ImGui's size is the height of a line, and a browser's is that of the em, which in Inter is this share of it.
constexpr float kEmShare = 0.83F;

bool containsGlyph(ImFontAtlas* /*atlas*/, ImFontConfig* /*source*/, ImWchar letter) { return letter >= ' '; }

bool loadGlyph(ImFontAtlas* atlas, ImFontConfig* source, ImFontBaked* baked, void* /*data*/, ImWchar letter,
               ImFontGlyph* glyph, float* onlyAdvance) {
  if (!containsGlyph(atlas, source, letter)) return false;
  // The cell is two lines wide and has a margin above and below, which holds any one letter.
  const int margin = static_cast<int>(baked->Size / 4);
  const int width = static_cast<int>(2 * baked->Size);
  const int height = static_cast<int>(baked->Size) + (2 * margin);
  val options = val::object();
  options.set("willReadFrequently", true);
  val context = val::global("OffscreenCanvas").new_(width, height).call<val>("getContext", std::string("2d"), options);
  context.set("font", std::to_string(std::lround(baked->Size * kEmShare)) + "px sans-serif");
  const val text = val::global("String").call<val>("fromCodePoint", static_cast<unsigned>(letter));
  const auto advance = context.call<val>("measureText", text)["width"].as<float>();
  if (onlyAdvance != nullptr) {
    *onlyAdvance = advance;
    return true;
  }
  const ImFontAtlasRectId place = ImFontAtlasPackAddRect(atlas, width, height);
  if (place == ImFontAtlasRectId_Invalid) return false;

  context.call<void>("fillText", text, 0, static_cast<float>(margin) + std::round(baked->Ascent));
  const auto colors = emscripten::convertJSArrayToNumberVector<unsigned char>(
      context.call<val>("getImageData", 0, 0, width, height)["data"]);
  std::vector<unsigned char> cover;
  for (std::size_t alpha = 3; alpha < colors.size(); alpha += 4) cover.push_back(colors[alpha]);
  glyph->Codepoint = letter;
  glyph->AdvanceX = advance;
  glyph->Y0 = static_cast<float>(-margin);
  glyph->X1 = static_cast<float>(width);
  glyph->Y1 = static_cast<float>(height - margin);
  glyph->Visible = 1;
  glyph->PackId = place;
  ImFontAtlasBakedSetFontGlyphBitmap(atlas, baked, source, glyph, ImFontAtlasPackGetRect(atlas, place), cover.data(),
                                     ImTextureFormat_Alpha8, width);
  return true;
}

}  // namespace

void mergeBrowserGlyphs(float size) {
  static const ImFontLoader kLoader = [] {
    ImFontLoader loader;
    loader.FontSrcContainsGlyph = containsGlyph;
    loader.FontBakedLoadGlyph = loadGlyph;
    return loader;
  }();
  ImFontConfig config;
  config.MergeMode = true;
  config.FontLoader = &kLoader;
  config.SizePixels = size;
  ImGui::GetIO().Fonts->AddFont(&config);
}

}  // namespace impact
