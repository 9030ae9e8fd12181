/** Pages for the programs in npm's morphir-elm. */
import { readFileSync } from "node:fs";
import { MORPHIR, TAG } from "./site.js";

export function tryMorphirPage(tag = TAG) {
  const html = readFileSync(`${MORPHIR}/cli/web/try-morphir.html`, "utf8");
  return html.replace("<head>", () => `<head>${tag}`);
}

export const workerPage = (tag = TAG) => `<!doctype html><meta charset="utf-8">${tag}
<script src="/morphir/cli/Morphir.Elm.CLI.js"></script>
<script>window.app = Elm.Morphir.Elm.CLI.init();</script>`;

/** A request for the CLI worker to compile a module of this many functions. */
export function compileRequest(functions) {
  const definition = (i) => `
type alias Order${i} = { quantity : Int, price : Float, name : String }

cost${i} : List Order${i} -> Float -> Float
cost${i} orders rate =
    orders
        |> List.filter (\\order -> order.quantity > ${i})
        |> List.map (\\order -> if order.price > 100 then order.price * rate else order.price)
        |> List.sum
`;
  const content = `module My.Test exposing (..)\n${Array.from({ length: functions }, (_, i) => definition(i)).join("")}`;
  return [{ typesOnly: false }, { name: "My", exposedModules: ["Test"] }, [{ path: "My/Test.elm", content }]];
}

export const COMPILE_PORTS = ["packageDefinitionFromSource", "packageDefinitionFromSourceResult"];
