/**
 * Every folder of `src/`, from the top down. A file may import from its own folder and from those below it, so no two
 * folders import each other. Type imports count.
 */
const FOLDERS = `
  views/commands views/diffs views/cards views views/models
  server cli mcp embedder
  engine engine/agent engine/recall engine/queries engine/cycle engine/automation engine/queue engine/connections engine/meaning engine/open
  engine/types
  phases phases/quality phases/indexes phases/tasks phases/dream phases/rules phases/tidy phases/knowledge phases/shared
  review/state review review/forgetting review/operations review/claims
  model/providers model/meaning model model/secrets
  git transcripts transcripts/databases transcripts/chat-exports transcripts/formats transcripts/input
  brain/health brain/instructions brain/copies brain/links brain brain/layouts brain/notes
  search markdown base
`
  .trim()
  .split(/\s+/);

/** Matches the files that lie directly in one of these folders. */
const filesIn = (...folders) => `^src/(${folders.join("|")})/[^/]+$`;

const downwardOnly = FOLDERS.map((folder, index) => ({
  name: `${folder.replace("/", "-")}-imports-downward`,
  from: { path: filesIn(folder) },
  to: { path: `^src/extension\\.ts|${filesIn(...FOLDERS.slice(0, index))}` },
}));

const rules = [
  ...downwardOnly,
  { name: "folder-is-listed", from: {}, to: { path: "^src/.+/", pathNot: filesIn(...FOLDERS) } },
  {
    name: "libraries-have-a-front-door",
    from: { path: "^src/([^/]+)" },
    to: { path: "^src/(base|markdown|search)/(?!index)", pathNot: "^src/$1/" },
  },
  { name: "no-cycles", from: {}, to: { circular: true } },
  {
    name: "vscode-only-in-views",
    from: { pathNot: "^src/(views/|extension\\.ts)" },
    to: { path: "^vscode$|@types/vscode|vscode-languageclient" },
  },
  {
    name: "lsp-only-in-server-and-client",
    from: { pathNot: "^src/(views|server)/" },
    to: { path: "vscode-languageserver|vscode-jsonrpc" },
  },
  {
    name: "phases-cannot-write",
    from: { path: "^src/phases/" },
    to: { path: "^(node:)?(fs|child_process)|^src/review/state/" },
  },
  {
    name: "model-sdk-behind-its-provider",
    from: { pathNot: "^src/model/providers/(anthropic|openai)-port\\.ts" },
    to: { path: "@anthropic-ai/sdk|node_modules/openai/", dependencyTypesNot: ["type-only"] },
  },
  {
    name: "model-sdk-loads-on-demand",
    from: {},
    to: { path: "^src/model/providers/[^/]+-port\\.ts", dynamic: false, dependencyTypesNot: ["type-only"] },
  },
  {
    name: "local-model-in-its-own-program",
    from: { pathNot: "^src/(embedder/|model/meaning/network\\.ts)" },
    to: { path: "onnxruntime|@huggingface/tokenizers|meaning/network\\.ts", dependencyTypesNot: ["type-only"] },
  },
  {
    name: "extension-host-runs-no-engine",
    from: { path: "^src/(views/|extension\\.ts)" },
    to: { path: "^src/engine/", pathNot: "^src/engine/types/", dependencyTypesNot: ["type-only"] },
  },
];

module.exports = {
  forbidden: rules.map((rule) => ({ severity: "error", ...rule })),
  options: {
    doNotFollow: { path: "node_modules" },
    tsConfig: { fileName: "tsconfig.json" },
    tsPreCompilationDeps: true,
  },
};
