#!/usr/bin/env node
/** The `elm-impact` command. */
import { Command, CommanderError } from "commander";
import { version } from "../../../package.json";
import { describe } from "../../base/problem.ts";
import { addAppCommands } from "./app-commands.ts";
import { addFileCommands } from "./file-commands.ts";
import { addFixCommand } from "./patches.ts";
import { Stopped } from "./stopped.ts";
import { addTapeCommands } from "./tape-commands.ts";
import { printable } from "./text.ts";

const FAILURE_EXIT_CODE = 2;

const program = new Command("elm-impact")
  .description("A causal profiler for Elm")
  .version(version)
  .addHelpText(
    "after",
    "\nExit codes: 0 done, 1 slower than --fail-above, 2 bad usage or input, 3 the builds behave differently.",
  )
  .showHelpAfterError("(--help lists the options)")
  .exitOverride();
addAppCommands(program);
addFileCommands(program);
addTapeCommands(program);
addFixCommand(program);

// A reader such as `head` may stop early.
process.stdout.on("error", (error: NodeJS.ErrnoException) =>
  process.exit(error.code === "EPIPE" ? undefined : FAILURE_EXIT_CODE),
);
// Node's own exit code for these is 1, which here means "slower". A scenario's stray promise can cause one.
process.on("uncaughtException", (error) => {
  console.error(`elm-impact: An error was thrown that nothing awaited: ${printable(describe(error))}`);
  process.exit(FAILURE_EXIT_CODE);
});
try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) console.error(`elm-impact: ${printable(describe(error))}`);
  const hasOwnCode = error instanceof Stopped || (error instanceof CommanderError && error.exitCode === 0);
  process.exitCode = hasOwnCode ? error.exitCode : FAILURE_EXIT_CODE;
  process.stdout.write("", () => process.exit());
}
