/** Programs give the same outputs with probes as without. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { Instrumenter } from "../../../js-bridge/node/instrument.ts";
import { Edits } from "../../../js-bridge/rewrite/edits.ts";
import { rewrite } from "../../../js-bridge/rewrite/index.ts";
import { readPiecemeal } from "../../../js-bridge/rewrite/piecemeal.ts";
import { findElmScopes } from "../../../js-bridge/rewrite/scope.ts";
import { compileElm } from "../../../scripts/elm.ts";
import { inRoot } from "../../../scripts/paths.ts";
import { scratch } from "../../support/cli.js";
import { exchange, load } from "../../support/in-process.js";
import { compileRequest } from "../../support/morphir.js";
import { randomProgram } from "../../support/random-elm.js";
import { FIXTURES, MORPHIR } from "../../support/site.js";

const instrumented = (source, options = {}) => new Instrumenter(options).instrument(source, "app").code;
const variantsOf = (source) => ({
  probed: load(instrumented(source), true),
  "with elm/core probed too": load(instrumented(source, { include: ["*"] }), true),
  "without a profiler": load(instrumented(source), false),
});

for (const mode of ["dev", "optimize"]) {
  test(`generated programs, ${mode}`, async () => {
    const names = Array.from({ length: 12 }, (_, i) => `Random${i}`);
    const files = Object.fromEntries(
      names.map((name, i) => [`src/${name}.elm`, randomProgram(name, 7919 * (i + 1), 30)]),
    );
    const folder = scratch({ ...files, "elm.json": readFileSync(inRoot("tests/fixtures/elm.json")) });
    // Ports of the same name cannot share a file.
    for (const name of names) {
      compileElm(folder, [`src/${name}.elm`], path.join(folder, "out.js"), mode);
      const source = readFileSync(path.join(folder, "out.js"), "utf8");
      const answersOf = ({ Elm }) => Promise.all([0, 5, 31].map((input) => exchange(Elm[name].init(), "run", input)));
      const expected = await answersOf(load(source));
      assert.ok(new Set(JSON.parse(expected[1])[1]).size > 5);
      for (const [how, variant] of Object.entries(variantsOf(source)))
        assert.deepEqual(await answersOf(variant), expected, `${name}, ${how}`);
    }
  });
}

test("Morphir's two workers", async () => {
  const [options, info, files] = compileRequest(2);
  const requests = {
    cli: ["packageDefinitionFromSource", [options, info, files], /Result$/],
    cli2: [
      "buildFromScratch",
      { options, packageInfo: info, dependencies: [], fileSnapshot: { [files[0].path]: files[0].content } },
      /(Completed|Failed)$/,
    ],
  };
  for (const [folder, request] of Object.entries(requests)) {
    const source = readFileSync(`${MORPHIR}/${folder}/Morphir.Elm.CLI.js`, "utf8");
    const answerOf = ({ Elm }) => exchange(Elm.Morphir.Elm.CLI.init(), ...request);
    const expected = await answerOf(load(source));
    assert.match(expected, /"quantity"/);
    for (const [how, variant] of Object.entries(variantsOf(source)))
      assert.equal(await answerOf(variant), expected, how);
  }
});

test("hot reloads never run out of probes", () => {
  const source = readFileSync(`${FIXTURES}/Sandbox.dev.js`, "utf8");
  const { attach } = load(instrumented(source), true);
  const site = { name: "Main.f", module: "Main", kind: 0, package: "", role: 0 };
  const manifest = { sites: Array(100_000).fill(site), clues: {}, body: { start: 0, end: 0 } };
  const bases = Array.from({ length: 12 }, () => attach({ id: "large", manifest }).base);
  // There is room for five such files. The first copy's numbers are never given out again.
  assert.deepEqual([new Set(bases).size, bases.lastIndexOf(bases[0])], [5, 0]);
});

test("every line keeps its number", () => {
  const source = readFileSync(`${FIXTURES}/Kitchen.debug.js`, "utf8");
  const lineOf = (text) => text.split("\n").findIndex((line) => line.startsWith("var $author$project$Kitchen$main"));
  assert.equal(lineOf(instrumented(source)), lineOf(source));
});

test("what is remembered of a file makes no difference to its rewriting", () => {
  for (const mode of ["dev", "optimize"]) {
    const source = readFileSync(`${FIXTURES}/Shapes.${mode}.js`, "utf8");
    const edits = [
      source,
      source.replace(
        "var $author$project$Shapes$two = F2(\n\tfunction (a, b)",
        "var $author$project$Shapes$two = F3(\n\tfunction (a, b, c)",
      ),
      source.replace(
        "\nvar $author$project$Shapes$one =",
        "\nvar $author$project$Shapes$added = function (f) {\n\treturn f(f);\n};$&",
      ),
      source.replaceAll("\n", "\r\n"),
      readFileSync(`${FIXTURES}/Kitchen.${mode}.js`, "utf8"),
      source + readFileSync(`${FIXTURES}/Kitchen.${mode}.js`, "utf8"),
      source,
    ];
    assert.equal(new Set(edits).size, edits.length - 1);
    const remembering = new Instrumenter({});
    for (const [i, edited] of edits.entries())
      assert.ok(remembering.instrument(edited, "app").code === instrumented(edited), `${mode}, edit ${i}`);
  }
});

test("reading a file piecemeal gives what parsing it whole does, or gives up", () => {
  const rewritten = (source, scope, reuse) => {
    const edits = new Edits();
    const { sites, statements, clues } = rewrite(source, scope, edits, { reuse });
    // The list of top-level names may come in another order.
    return JSON.stringify([sites, statements, clues, edits.apply(source).replace(/\$\$\.scope\(.*/, "")]);
  };
  for (const file of ["Shapes.dev", "Shop.optimize", "Kitchen.debug"]) {
    const source = readFileSync(`${FIXTURES}/${file}.js`, "utf8");
    const piecemeal = readPiecemeal(source, {});
    assert.ok(rewritten(source, piecemeal.scope, piecemeal) === rewritten(source, findElmScopes(source)[0]), file);
    assert.equal(readPiecemeal(`${source}\nconst text = \`\nvar $author$project$Main$fake = 1;\n\`;`, {}), undefined);
  }
});

test("the shadow stack is right again after the kernel has caught an exception", () => {
  const source = readFileSync(`${FIXTURES}/Shapes.dev.js`, "utf8").replace(
    "_Platform_export({",
    `function _Bytes_decode(run) { try { return run(); } catch (e) { return 0; } }
    var $author$project$Shapes$fails = function (go) { return go(); };
    scope.attempt = () => _Bytes_decode(() => $author$project$Shapes$fails(() => { throw 0; }));
    $&`,
  );
  const { attempt, recorder } = load(instrumented(source), true);
  attempt();
  assert.equal(recorder.memory.stack[0], 0);
});
