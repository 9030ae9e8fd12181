/** Writes the C++ headers that are made from other sources. Usage: generate.ts layout|assets OUTPUT */
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { ENUMS, RECORDS } from "../js-bridge/ring/layout.ts";

const root = path.join(import.meta.dirname, "..");
const require = createRequire(import.meta.url);

function ringLayout(): string {
  const enums = Object.entries(ENUMS).map(([name, values]) => {
    const cases = Object.entries(values).map(([key, value]) => `${key} = ${value}`);
    return `enum class ${name} : std::uint8_t { ${cases.join(", ")} };
inline constexpr int k${name}Count = ${cases.length};`;
  });
  const records = Object.entries(RECORDS).map(([name, fields]) => {
    const members = Object.entries(fields).map(
      ([field, type]) => `  ${type === "f64" ? "double" : "std::int32_t"} ${field}{};\n`,
    );
    const words = Object.values(fields).reduce((sum: number, type) => sum + (type === "f64" ? 2 : 1), 0);
    return `struct ${name} {
  static constexpr RecordType kType = RecordType::${name};
  static constexpr std::size_t kWords = ${words};
${members.join("")}};`;
  });
  return `namespace impact {
${enums.join("\n")}

namespace record {
#pragma pack(push, 4)
${records.join("\n")}
#pragma pack(pop)
}
}`;
}

async function assets(): Promise<string> {
  const subsetFont = require("subset-font") as (font: Buffer, text: string, options: object) => Promise<Buffer>;
  const range = (from: number, to: number): string =>
    String.fromCodePoint(...Array.from({ length: to - from + 1 }, (_, i) => from + i));
  const basic = range(0x20, 0x7e) + range(0xa0, 0xff) + "–—‘’“”…→←↑↓−≤≥≈•";
  // Elm names may be in any script: Latin, Greek and Cyrillic are covered.
  const wide = basic + range(0x100, 0x17f) + range(0x391, 0x3c9) + range(0x400, 0x45f);
  const font = async (name: string, weight: string, text: string): Promise<string> => {
    const file = require.resolve(`@expo-google-fonts/inter/${weight}/Inter_${weight}.ttf`);
    const bytes = await subsetFont(readFileSync(file), text, { targetFormat: "sfnt", noLayoutClosure: true });
    return `inline constexpr unsigned char ${name}[] = {${bytes.join()}};`;
  };
  const shaders = readdirSync(path.join(root, "shaders")).map((file) => {
    const name = `k_${file}`.replace(/[._](\w)/g, (_, letter: string) => letter.toUpperCase());
    return `inline constexpr const char* ${name} = R"glsl(${readFileSync(path.join(root, "shaders", file), "utf8")})glsl";`;
  });
  const fonts = [await font("kRegularFont", "400Regular", wide), await font("kBoldFont", "600SemiBold", basic)];
  return `namespace impact::assets {\n${[...fonts, ...shaders].join("\n")}\n}`;
}

const [what, output] = process.argv.slice(2);
if (!output) throw new Error("usage: generate.ts layout|assets OUTPUT");
const body = what === "layout" ? ringLayout() : await assets();
mkdirSync(path.dirname(output), { recursive: true });
writeFileSync(
  output,
  `// Written by scripts/generate.ts.\n#pragma once\n#include <cstddef>\n#include <cstdint>\n\n${body}\n`,
);
