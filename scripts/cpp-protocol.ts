/** Writes a module of `js-bridge/protocol` as C++. */
import { ENUMS, RECORDS } from "../js-bridge/protocol/ring.ts";
import type { Description, Fields } from "../js-bridge/protocol/shapes.ts";

const typeName = (word: string): string => word.replace(/(?:^|-)(\w)/g, (_, letter: string) => letter.toUpperCase());

export function ringLayout(): string {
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

function cppType(shape: Description): string {
  if (shape.form === "plain") return shape.cpp;
  return shape.form === "list" ? `std::vector<${cppType(shape.item)}>` : `impact::${shape.name}`;
}

/** `forEachField` lets one template convert or store any of these structs. */
function cppStruct(name: string, fields: Fields, extra = ""): string {
  const members = Object.entries(fields).map(([field, shape]) => `  ${cppType(shape)} ${field}{};\n`);
  const visits = Object.keys(fields).map((field) => `    visit("${field}", self.${field});\n`);
  return `struct ${name} {
${extra}${members.join("")}  template <typename Self, typename Visit>
  static void forEachField([[maybe_unused]] Self& self, [[maybe_unused]] Visit visit) {
${visits.join("")}  }
  bool operator==(const ${name}&) const = default;
};`;
}

function declaration(shape: Description): string {
  if (shape.form === "struct") return cppStruct(shape.name, shape.fields);
  if (shape.form === "choice") {
    const words = shape.words.map((word) => `"${word}"`).join(", ");
    return `enum class ${shape.name} : std::uint8_t { ${shape.words.map(typeName).join(", ")} };
constexpr std::array<std::string_view, ${shape.words.length}> wordsOf(${shape.name}) { return {${words}}; }`;
  }
  if (shape.form !== "union") return "";
  const space = shape.name.toLowerCase();
  const cases = Object.entries(shape.cases).map(([type, fields]) =>
    cppStruct(typeName(type), fields, `  static constexpr const char* kType = "${type}";\n`),
  );
  const types = Object.keys(shape.cases).map((type) => `${space}::${typeName(type)}`);
  return `namespace ${space} {\n${cases.join("\n")}\n}\nusing ${shape.name} = std::variant<${types.join(", ")}>;`;
}

function partsOf(shape: Description): Description[] {
  if (shape.form === "list") return [shape.item];
  if (shape.form === "union") return Object.values(shape.cases).flatMap((fields) => Object.values(fields));
  return shape.form === "struct" ? Object.values(shape.fields) : [];
}

/** Declares the shapes among a module's exports, each after those of them that it uses. */
export function shapesOf(exports: object): string {
  const waiting = new Set(Object.values(exports) as Description[]);
  const declarations: string[] = [];
  const declare = (shape: Description): void => {
    partsOf(shape).forEach(declare);
    if (waiting.delete(shape)) declarations.push(declaration(shape));
  };
  waiting.forEach(declare);
  return `namespace impact {\n${declarations.filter(Boolean).join("\n\n")}\n}`;
}

/** Limits in milliseconds become times, in nanoseconds. */
export function limitsOf(limits: Record<string, number>): string {
  const constants = Object.entries(limits).map(([name, value]) => {
    const [type, number] = name.endsWith("Ms") ? ["std::int64_t", value * 1e6] : ["auto", value];
    return `inline constexpr ${type} k${typeName(name.replace(/Ms$/, ""))} = ${number};`;
  });
  return `namespace impact::limit {\n${constants.join("\n")}\n}`;
}
