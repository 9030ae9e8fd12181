import { execFileSync } from "node:child_process";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { compileElm } from "../../scripts/elm.ts";
import { inRoot } from "../../scripts/paths.ts";
import { scratch, startNode } from "../support/cli.js";
import { checkProfiled, hotProject } from "../support/hot-app.js";
import { useBrowser } from "../support/suite.js";

const suite = useBrowser();

test("installed from a git URL, the package builds itself and profiles an app", async (t) => {
  // A repository of the files as they are now, committed or not.
  const repository = scratch();
  const git = (...args) =>
    execFileSync("git", ["--git-dir", `${repository}/.git`, "--work-tree", inRoot(), ...args], {
      cwd: inRoot(),
      stdio: "pipe",
    });
  execFileSync("git", ["init", "--quiet", repository]);
  git("add", "--all");
  git("-c", "user.name=test", "-c", "user.email=test@example.test", "commit", "--quiet", "--message", "As it is");

  const app = hotProject(scratch(), {
    "package.json": "{}",
    "index.html": '<!doctype html><body><script src="main.js"></script><script>Elm.Main.init()</script>',
  });
  execFileSync("npm", ["install", "--no-audit", "--prefer-offline", `git+${pathToFileURL(repository)}`], {
    cwd: app.cwd,
    stdio: "pipe",
  });
  compileElm(app.cwd, ["src/Main.elm"], path.join(app.cwd, "main.js"));
  const address = await startNode(t, ["node_modules/.bin/elm-impact", "serve", ".", "--port", "0"], /http:\S+/, app);
  await checkProfiled(await suite.visit(address));
});
