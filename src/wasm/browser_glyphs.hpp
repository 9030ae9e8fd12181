#pragma once

namespace impact {

/// Makes the font that was added last take the glyphs that it lacks from the browser's fonts.
void mergeBrowserGlyphs(float size);

}  // namespace impact
