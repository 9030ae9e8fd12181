/** Writes the C++ headers that are made from other sources. Usage: generate.ts assets|ring|limits|PROTOCOL-MODULE OUTPUT */
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { LIMITS } from "../js-bridge/protocol/limits.ts";
import { limitsOf, ringLayout, shapesOf } from "./cpp-protocol.ts";

const root = path.join(import.meta.dirname, "..");
const require = createRequire(import.meta.url);

async function assets(): Promise<string> {
  const subsetFont = require("subset-font") as (font: Buffer, text: string, options: object) => Promise<Buffer>;
  const range = (from: number, to: number): string =>
    String.fromCodePoint(...Array.from({ length: to - from + 1 }, (_, i) => from + i));
  // Any other letter comes from the browser's fonts.
  const basic = range(0x20, 0x7e) + "·×±µ–—‘’“”…→←↑↓−≤≥≈•²³";
  const font = async (name: string, face: string, text: string): Promise<string> => {
    const file = require.resolve(`@expo-google-fonts/${face}.ttf`);
    const bytes = await subsetFont(readFileSync(file), text, {
      targetFormat: "sfnt",
      noLayoutClosure: true,
      noHinting: true,
      dropTables: ["GPOS", "GSUB", "GDEF"],
    });
    return `inline constexpr unsigned char ${name}[] = {${bytes.join()}};`;
  };
  const shaders = readdirSync(path.join(root, "shaders")).map((file) => {
    const name = `k_${file}`.replace(/[._](\w)/g, (_, letter: string) => letter.toUpperCase());
    return `inline constexpr const char* ${name} = R"glsl(${readFileSync(path.join(root, "shaders", file), "utf8")})glsl";`;
  });
  const fonts = [
    await font("kRegularFont", "inter/400Regular/Inter_400Regular", basic),
    await font("kBoldFont", "inter/600SemiBold/Inter_600SemiBold", basic),
    await font("kCodeFont", "jetbrains-mono/400Regular/JetBrainsMono_400Regular", basic),
  ];
  return `namespace impact::assets {\n${[...fonts, ...shaders].join("\n")}\n}`;
}

/** A protocol module's header includes those of the modules that it imports. */
async function protocol(module: string): Promise<string> {
  const file = path.join(root, "js-bridge/protocol", `${module}.ts`);
  const imports = [...readFileSync(file, "utf8").matchAll(/^import \{[^}]*\} from "\.\/(?!shapes)(\w+)\.ts"/gm)];
  const includes = imports.map(([, name]) => `#include "protocol/${name!}.hpp"\n`).join("");
  return includes + shapesOf((await import(file)) as object);
}

const [what, output] = process.argv.slice(2);
if (!what || !output) throw new Error("usage: generate.ts assets|ring|limits|PROTOCOL-MODULE OUTPUT");
const writers: Partial<Record<string, () => string | Promise<string>>> = {
  assets,
  ring: ringLayout,
  limits: () => limitsOf(LIMITS),
};
const body = await (writers[what]?.() ?? protocol(what));
const standard = ["array", "cstddef", "cstdint", "string", "string_view", "variant", "vector"];
const header = `// Written by scripts/generate.ts.\n#pragma once\n${standard.map((name) => `#include <${name}>\n`).join("")}\n${body}\n`;
mkdirSync(path.dirname(output), { recursive: true });
// A header that is left alone makes nothing compile again.
if (!existsSync(output) || readFileSync(output, "utf8") !== header) writeFileSync(output, header);
