/** A folder may import only from those after it. */
const layers = ["views", "server", "cli", "engine", "phases", "review", "model", "transcripts", "git", "brain"];

const downwardOnly = layers.map((layer, index) => ({
  name: `${layer}-imports-downward`,
  severity: "error",
  from: { path: `^src/${layer}/` },
  to: { path: `^src/(${["extension\\.ts", ...layers.slice(0, index).map((above) => `${above}/`)].join("|")})` },
}));

module.exports = {
  forbidden: [
    ...downwardOnly,
    { name: "no-cycles", severity: "error", from: {}, to: { circular: true } },
    {
      name: "vscode-only-in-views",
      severity: "error",
      from: { pathNot: "^src/(views/|extension\\.ts)" },
      to: { path: "^vscode$|@types/vscode|vscode-languageclient" },
    },
    {
      name: "lsp-only-in-server-and-client",
      severity: "error",
      from: { pathNot: "^src/(views|server)/" },
      to: { path: "vscode-languageserver|vscode-jsonrpc" },
    },
    {
      name: "phases-cannot-write",
      severity: "error",
      from: { path: "^src/phases/" },
      to: { path: "^(node:)?(fs|child_process)|^src/review/store/" },
    },
    {
      name: "model-sdk-behind-one-module",
      severity: "error",
      from: { pathNot: "^src/model/anthropic\\.ts" },
      to: { path: "@anthropic-ai/sdk" },
    },
    {
      name: "model-sdk-loads-on-demand",
      severity: "error",
      from: {},
      to: { path: "^src/model/anthropic\\.ts", dynamic: false },
    },
    {
      name: "extension-host-runs-no-engine",
      severity: "error",
      from: { path: "^src/(views/|extension\\.ts)" },
      to: { path: "^src/(engine/index|brain/(brain|load))\\.ts", reachable: true },
    },
  ],
  options: { doNotFollow: { path: "node_modules" }, tsConfig: { fileName: "tsconfig.json" } },
};
