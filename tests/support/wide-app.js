/** An app of very many modules, in which every message calls every function a few times. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { compileElm } from "../../scripts/elm.ts";
import { inRoot } from "../../scripts/paths.ts";
import { FIXTURES } from "./site.js";

const moduleOf = (i) => `module Part${i} exposing (total)

price item = item.count * ${i + 3} + modBy 7 item.id

discount item = if price item > ${i} then price item // 10 else 0

isWanted item = item.id /= ${i % 13} && item.label /= "none"

describe item = item.label ++ "-" ++ String.fromInt (price item - discount item)

lengths = List.map (describe >> String.length)

stock seed = List.map (\\id -> { id = id + seed, count = modBy 5 id, label = "part ${i}" }) (List.range 1 24)

largest sizes = List.foldl (\\size best -> max size best) 0 sizes

total seed =
    let
        sizes = lengths (List.filter isWanted (stock seed))
    in
    List.sum sizes + largest sizes
`;

const mainOf = (parts) => `port module Wide exposing (main)

${parts.map((i) => `import Part${i}`).join("\n")}

port run : (String -> msg) -> Sub msg

port done : Int -> Cmd msg

parts = [ ${parts.map((i) => `Part${i}.total`).join(", ")} ]

main : Program () () String
main =
    Platform.worker
        { init = \\_ -> ( (), Cmd.none )
        , update = \\text _ -> ( (), done (List.sum (List.map (\\total -> total (String.length text)) parts)) )
        , subscriptions = \\_ -> run identity
        }
`;

/** Compiles it as the fixture `Wide`, unless that has been done. */
export function buildWideApp(modules = 1500) {
  const output = `${FIXTURES}/Wide.dev.js`;
  if (existsSync(output)) return;
  const project = inRoot("build/wide");
  const parts = Array.from({ length: modules }, (_, i) => i);
  mkdirSync(`${project}/src`, { recursive: true });
  writeFileSync(`${project}/elm.json`, readFileSync(inRoot("tests/fixtures/elm.json")));
  for (const i of parts) writeFileSync(`${project}/src/Part${i}.elm`, moduleOf(i));
  writeFileSync(`${project}/src/Wide.elm`, mainOf(parts));
  compileElm(project, ["src/Wide.elm"], output);
}
