/** The layers of js-bridge, from the top. A layer may import only those after it. */
const LAYERS = ["(page|node)", "host", "lab", "agent", "rewrite", "protocol", "base"];

const rule = (name, from, to) => ({ name, severity: "error", from: { path: from }, to });

export default {
  forbidden: [
    ...LAYERS.slice(1).map((layer, i) =>
      rule("imports-point-down", `^js-bridge/${layer}/`, { path: `^js-bridge/(${LAYERS.slice(0, i + 1).join("|")})/` }),
    ),
    rule("page-and-node-stay-apart", "^js-bridge/(page|node)/", {
      path: "^js-bridge/(page|node)/",
      pathNot: "^js-bridge/$1/",
    }),
    rule("only-the-host-knows-wasm", "^js-bridge/(lab|agent|rewrite|protocol|base)/", {
      path: "^(#engine|engine:|build/)",
    }),
    rule("only-node-knows-node", "^js-bridge/(?!node/)", { dependencyTypes: ["core"] }),
    rule("every-file-has-a-layer", `^js-bridge/(?!(${LAYERS.join("|")})/)`, {}),
    rule("no-cycles", "^js-bridge/", { circular: true }),
  ],
  options: { tsPreCompilationDeps: true, doNotFollow: { path: "node_modules" } },
};
