/** The answer first, and little else: for a terminal, a pull request and a coding agent. */
import type { Action, Finding, Report } from "../../protocol/types.ts";
import { amount, findingLines, functionLines, lines, percent, pointLines, table } from "./text.ts";

const MAX_LINES = 60;
const MAX_ACTIONS = 5;
const MAX_FINDINGS = 3;
const MAX_LAZY = 3;
const MAX_WARNINGS = 3;
const MAX_FUNCTIONS = 10;
const SHOWN_SHARE = 0.02;

/** The finding of the slowest action goes first. */
function leadingFindings({ actions, findings }: Report): Finding[] {
  const isNamed = ({ id }: Finding): number => Number(id === actions[0]?.finding);
  return findings.toSorted((a, b) => isNamed(b) - isNamed(a)).slice(0, MAX_FINDINGS);
}

/** Where to edit, for an action whose verdict names a function. */
const sourceOf = ({ functions }: Report, action: Action | undefined): string | undefined =>
  functions.find(({ name, label = name }) => label === action?.function)?.source;

const partsOf = ({ partsMs, meanMs }: Action): string =>
  Object.entries(partsMs)
    .filter(([, ms]) => ms >= SHOWN_SHARE * meanMs && ms > 0)
    .map(([part, ms]) => `${part === "inputDelay" ? "input delay" : part} ${amount(ms, "ms")}`)
    .join(", ");

const lazyMisses = ({ lazy }: Report): Report["lazy"] => lazy.filter(({ misses }) => misses > 0).slice(0, MAX_LAZY);

const section = (body: string[]): string[] => (body.length > 0 ? [...body, ""] : []);

export function summaryText(report: Report): string {
  const { actions, inspections, points, warnings, verifications } = report;
  const [slowest] = actions;
  const source = sourceOf(report, slowest);
  const actionRows = actions
    .slice(0, MAX_ACTIONS)
    .map((one) => [amount(one.meanMs, "ms"), `${one.visits}`, one.name + (one.background ? " (background)" : "")]);
  const head = [
    ...section(slowest ? [slowest.verdict, ...(source ? [`${slowest.function!} is at ${source}.`] : [])] : []),
    ...findingLines({
      findings: leadingFindings(report),
      inspections: inspections.filter(({ obstacle, point }) => !obstacle || slowest?.points[0] === point),
    }),
    ...section(
      verifications
        .slice(-MAX_FINDINGS)
        .map(
          (one) =>
            `Verified: ${one.function} ${percent(one.speedup)} quicker gains ${one.point} ${percent(one.measured)} (${percent(one.low)} to ${percent(one.high)}; predicted ${percent(one.predicted)}).`,
        ),
    ),
    ...section(
      slowest
        ? [`${slowest.name}: ${partsOf(slowest)}`, "", ...table([["Mean", "Visits", "Action"], ...actionRows])]
        : [],
    ),
    ...section(
      lazyMisses(report).map(
        (one) =>
          `Lazy ${one.function} missed ${one.misses} of ${one.hits + one.misses} times, for ${amount(one.missMs, "ms")}.`,
      ),
    ),
    ...functionLines(report, MAX_FUNCTIONS),
    // A Coz file has points, and nothing else.
    ...(slowest ? [] : points.flatMap((point) => pointLines(point, MAX_ACTIONS))),
  ];
  const tail = [
    "",
    ...warnings.slice(0, MAX_WARNINGS).map((warning) => `Warning: ${warning}`),
    "--full gives every action, finding, function, point and warning.",
  ];
  return lines([...head.slice(0, MAX_LINES - tail.length), ...tail]);
}

export function compactReport(report: Report): object {
  return {
    actions: report.actions.slice(0, MAX_ACTIONS).map((action) => ({ ...action, source: sourceOf(report, action) })),
    findings: leadingFindings(report),
    verifications: report.verifications,
    lazy: lazyMisses(report),
    functions: report.functions.slice(0, MAX_FUNCTIONS).map((one) => ({ ...one, sites: undefined })),
    warnings: report.warnings,
  };
}

function fenced(patch: string): string[] {
  const fence = "`".repeat(Math.max(2, ...(patch.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return ["", `${fence}diff`, ...patch.trimEnd().split(/\r?\n/), fence];
}

export function summaryMarkdown(report: Report, escape: (text: string, withCode: boolean) => string): string {
  const escaped = (text: string): string => escape(text, true);
  const row = (cells: string[]): string => `| ${cells.map((cell) => escape(cell, false)).join(" | ")} |`;
  const actions = report.actions.slice(0, MAX_ACTIONS);
  const { unit } = report;
  return lines([
    "## elm-impact",
    ...actions
      .slice(0, 1)
      .flatMap(({ verdict }) => [
        "",
        escaped(verdict),
        "",
        row(["Action", "Mean", "Visits", "Where it goes"]),
        "| --- | --: | --: | --- |",
      ]),
    ...actions.map((one) => row([one.name, amount(one.meanMs, "ms"), `${one.visits}`, partsOf(one)])),
    ...leadingFindings(report).flatMap(({ title, site, outcome, certainty, evidence, fix, patch }) => [
      "",
      `### ${escaped(title)}`,
      "",
      escaped(`${site ? `${site.file}:${site.line}. ` : ""}${outcome}. ${certainty} ${evidence} ${fix}`),
      ...(patch ? fenced(patch) : []),
    ]),
    "",
    row(["Function", "Self", "Total"]),
    "| --- | --: | --: |",
    ...report.functions
      .slice(0, MAX_FUNCTIONS)
      .map(({ name, self, total }) => row([name, amount(self, unit), amount(total, unit)])),
    ...report.warnings.flatMap((warning) => ["", `> ${escaped(warning)}`]),
  ]);
}
