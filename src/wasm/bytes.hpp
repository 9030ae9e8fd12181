#pragma once

#include <emscripten/val.h>

#include <string>

namespace impact {

EMSCRIPTEN_DECLARE_VAL_TYPE(Bytes);

/// Lasts until the next call into the engine.
inline Bytes viewOf(std::string& bytes) {
  return Bytes(
      emscripten::val(emscripten::typed_memory_view(bytes.size(), reinterpret_cast<unsigned char*>(bytes.data()))));
}

}  // namespace impact
