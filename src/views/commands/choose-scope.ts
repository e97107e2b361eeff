/** Asks the person what one cycle should read and do. */
import * as vscode from "vscode";
import { addDays, Refusal } from "../../base";
import type { CycleScope, Mode } from "../../engine/types/engine";
import { plain } from "../../server/text";
import type { EngineClient } from "../engine-client";
import { listSessions, sessionRow } from "./session-rows";

const TITLE = "Run Sleep Cycle";
const MODES: Readonly<Record<Mode, string>> = {
  nap: "The cheapest model; no reconciling or dreaming",
  full: "Every phase",
  deep: "The stronger model, and a second pruning",
};

/** A scope in words, such as "Full cycle on everything new". */
export function scopeLine({ mode = "full", focus, since, session, notes, only, catchUp, dryRun }: CycleScope): string {
  const kind = { nap: "Nap", full: "Full cycle", deep: "Deep cycle" }[mode];
  const sources =
    (notes && notes.length > 1 ? `${notes.length} notes` : notes?.[0]) ??
    (session ? `transcript ${session}` : since ? `sources since ${since}` : "everything new");
  return [
    `${only ? `Phase ${only.join(", ")}` : kind} on ${sources}`,
    focus && `focused on “${focus}”`,
    catchUp && `catching up within ${catchUp.toLocaleString("en")} tokens`,
    dryRun && "as a dry run",
  ]
    .filter(Boolean)
    .join(", ");
}

/** One list that states the scope on its first line, and changes one choice at a time. */
export async function chooseScope(engine: EngineClient): Promise<CycleScope | undefined> {
  let scope: CycleScope = {};
  for (;;) {
    const option = (label: string, description: string, change: () => Promise<CycleScope | undefined>) => ({
      label,
      description: plain(description),
      change,
    });
    const pick = await vscode.window.showQuickPick(
      [
        { label: "$(play) Run", description: plain(scopeLine(scope)), change: undefined },
        { label: "", kind: vscode.QuickPickItemKind.Separator, change: undefined },
        option("$(dashboard) Mode", scope.mode ?? "full", askMode),
        option("$(target) Focus", scope.focus ?? "none", () => askFocus(scope.focus)),
        option("$(calendar) Period", scope.since ? `since ${scope.since}` : "any", askPeriod),
        option("$(comment-discussion) One Transcript", scope.session ?? "no", () => askTranscript(engine)),
        option("$(eye) Dry Run", scope.dryRun ? "yes: write and send nothing" : "no", async () => ({
          dryRun: !scope.dryRun,
        })),
      ],
      { title: TITLE, placeHolder: "Run, or change a choice" },
    );
    if (!pick) return undefined;
    if (!pick.change) return scope;
    scope = { ...scope, ...(await pick.change()) };
  }
}

export async function askTokenCap(engine: EngineClient): Promise<CycleScope | undefined> {
  const waiting = { location: vscode.ProgressLocation.Notification, title: "Measuring what is unread…" };
  const { summary } = await vscode.window.withProgress(waiting, () => engine.api.forecast());
  const tokens = (text: string): number => (/^\d[\d,_ ]*$/.test(text.trim()) ? Number(text.replace(/\D/g, "")) : 0);
  const cap = await vscode.window.showInputBox({
    title: "Catch Up",
    prompt: `${summary} Catch Up reads the most promising first, and stops at this many tokens. The next cycle goes on from there`,
    value: "500,000",
    validateInput: (text) =>
      Number.isSafeInteger(tokens(text)) && tokens(text) > 0 ? undefined : "Give a whole number above 0.",
  });
  return cap === undefined ? undefined : { catchUp: tokens(cap) };
}

async function askMode(): Promise<CycleScope | undefined> {
  const modes = (Object.keys(MODES) as Mode[]).map((mode) => ({ label: mode, description: MODES[mode] }));
  const pick = await vscode.window.showQuickPick(modes, { title: TITLE, placeHolder: "Mode" });
  return pick && { mode: pick.label };
}

async function askFocus(value: string | undefined): Promise<CycleScope | undefined> {
  const prompt = "What to attend to, such as “the billing project” or “only duplicates”";
  const focus = await vscode.window.showInputBox({ title: TITLE, prompt, value });
  return focus === undefined ? undefined : { focus: focus.trim() || undefined };
}

async function askPeriod(): Promise<CycleScope | undefined> {
  const isDay = (text: string): boolean =>
    /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text)) && new Date(text).toISOString().startsWith(text);
  const since = await vscode.window.showInputBox({
    title: TITLE,
    prompt: "Only sources from this day on, or nothing for any",
    value: addDays(new Date().toISOString(), -30),
    validateInput: (text) => (text.trim() === "" || isDay(text.trim()) ? undefined : "Give a day as YYYY-MM-DD."),
  });
  return since === undefined ? undefined : { since: since.trim() || undefined, session: undefined };
}

async function askTranscript(engine: EngineClient): Promise<CycleScope | undefined> {
  const session = await pickTranscript(engine, "Read One Transcript", [{ label: "No single transcript", id: "" }]);
  return session === undefined ? undefined : { session: session || undefined, since: undefined };
}

/** Gives the id of the transcript that the person picks. */
export async function pickTranscript(
  engine: EngineClient,
  title: string,
  first: readonly (vscode.QuickPickItem & { id: string })[] = [],
): Promise<string | undefined> {
  const found = await listSessions(engine);
  if (found.length + first.length === 0)
    throw new Refusal("There are no transcripts. Run “Choose Transcript Folders”.");
  const items = [...first, ...found.map(sessionRow)];
  const placeHolder =
    found.length > 0 ? "Newest first" : "None found. “Choose Transcript Folders” lets cycles read some";
  return (await vscode.window.showQuickPick(items, { title, placeHolder, matchOnDescription: true }))?.id;
}
