/** The folders in which an agent or an export has more than its sessions. Some of those other files hold keys. */

interface MixedFolder {
  /** A folder is of this kind if each of these matches a name in it. */
  readonly marks: readonly RegExp[];
  readonly others: RegExp;
}

/** Matches the whole of a name by any of these patterns, which spaces separate. */
function named(patterns: TemplateStringsArray): RegExp {
  return new RegExp(`^(?:${String.raw(patterns).split(/\s+/).join("|")})$`);
}

const MIXED_FOLDERS: Readonly<Record<string, MixedFolder>> = {
  cursorProject: {
    marks: [named`agent-transcripts \.workspace-trusted mcps terminals worker\.log`],
    others: named`agent-(tools|notes) assets canvases mcps rules terminals uploads mcp-.*\.json repo\.json worker\..*
      \.workspace-trusted`,
  },
  copilotHome: {
    marks: [named`session-state`],
    others: named`.*(config|settings|state)\.json session-store\.db logs pkg ide agents skills installed-plugins mcp-.*`,
  },
  copilotSession: {
    marks: [named`workspace\.yaml`],
    others: named`workspace\.yaml plan\.md session\.db vscode\..*\.json files research rewind-.*`,
  },
  opencodeData: {
    marks: [named`opencode.*\.db`],
    others: named`bin log plans repos shell snapshot storage tool-output worktree (account|auth|mcp-auth)\.json`,
  },
  openclawAgent: {
    marks: [named`openclaw-agent\.sqlite`],
    others: named`codex-home plugins (auth.*|models)\.json(\..*)? openclaw-agent\.sqlite\..*`,
  },
  unpackedExport: {
    marks: [named`conversations(-\d+)?\.json`, named`users?\.json chat\.html export_manifest\.json`],
    others: named`chat\.html (?!conversations(-\d+)?\.)[a-z_]+\.json (file[-_]|user-).* dalle-generations projects
      [\da-f]{8}-[\da-f-]{27}`,
  },
};

/** The names in a folder, less those that its kind shows to be no sessions. They are never opened. */
export function withoutOthers(names: readonly string[]): string[] {
  const kinds = Object.values(MIXED_FOLDERS).filter(({ marks }) =>
    marks.every((mark) => names.some((name) => mark.test(name))),
  );
  return names.filter((name) => !kinds.some(({ others }) => others.test(name)));
}
