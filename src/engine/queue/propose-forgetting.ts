/** Proposes to forget a source, with a plain account of what cannot be taken back or taken out. */

import { existsSync, realpathSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { attempt, counted, hashOf, isMarkdown, Refusal } from "../../base";
import { isInside } from "../../brain/folder";
import { indexFiles } from "../../brain/notes/layout";
import { noteNamed, parseTranscriptName, transcriptName } from "../../brain/sources";
import { Repository } from "../../git/repository";
import { Erasure } from "../../review/forgetting/erasure";
import type { FileChange, Forgetting } from "../../review/proposal";
import { readHistory } from "../../review/state/records";
import { termSet } from "../../search";
import { discoverTranscripts } from "../../transcripts/discover";
import { readConversation } from "../../transcripts/read";
import type { TranscriptFile } from "../../transcripts/transcript";
import { exportListsOf } from "../connections/export-lists";
import type { OpenBrain } from "../open/open-brain";
import type { QueueItem } from "../types/engine";
import { request } from "./enqueue";
import { acceptedWordingsOf, formerWordsOf } from "./former-words";
import { namesInState } from "./purging";
import { StandingQueue } from "./standing";

/** How many commits or files a warning names. */
const NAMED = 5;
const SHORTEST_PREFIX = 6;

/** `source` is a note's path or name, or a transcript's id, name or file. It need not exist any more. */
export async function proposeForgetting(open: OpenBrain, source: string): Promise<QueueItem> {
  const { names, transcript } = await identify(open, source.trim());
  const [name = ""] = names;
  if ([...indexFiles(open.layout), open.layout.startup?.path].includes(name))
    throw new Refusal(`${name} is what the agent loads, and is no source. Forget the note that a line came from.`);
  if (!transcript && !open.brain.notes.has(name)) refuseIfMerged(open, name);
  const { turns = [] } = transcript ? await readConversation(transcript, new AbortController().signal) : {};
  const forgets: Forgetting = {
    names,
    owners: ownersNotes(open),
    turns: turns.map(({ key }) => key),
    terms: Array.from(termSet(turns.map(({ text }) => text).join("\n")), hashOf),
    formerWords: formerWordsOf(open, names),
    accepted: acceptedWordingsOf(open, names),
  };
  const erasure = new Erasure(forgets, open.brain, open.read);
  const changes = erasure.changes();
  const isKnown =
    transcript || changes.length > 0 || attempt(() => open.read(name)) || namesInState(open.state).has(name);
  if (!isKnown)
    throw new Refusal(`${source} is no note and no transcript that this brain knows of. Nothing came of it.`);
  const quoting = erasure.stillQuoting(changes);

  return request(open, () => ({
    kind: "forget",
    title: `Forget ${isMarkdown(name) ? name : transcriptName({ id: name })}`,
    reason: [
      `Takes out all that came of it: in ${counted(changes.length, "file")}, in the queue, and in journals, history and caches.`,
      "It is never read or recalled again. The source itself is yours, and is not touched.",
    ].join("\n"),
    about: hashOf(name),
    targets: [],
    flags: [
      "This cannot be undone.",
      gitWarning(open, changes, names),
      ...(erasure.keepingOwn.length > 0
        ? [`Words that nothing shows to be the source's count as yours, and stay in ${some(erasure.keepingOwn)}.`]
        : []),
      ...(erasure.riskingOwn.length > 0
        ? [`Any words that you typed inside its claims in ${some(erasure.riskingOwn)} go too. Move them out first.`]
        : []),
      ...(quoting.length > 0
        ? [`Its words also stand, with no citation, in ${some(quoting)}. Edit those yourself.`]
        : []),
    ],
    forgets,
  }));
}

/** The source's name first, and then the paths that it had before. */
async function identify(open: OpenBrain, given: string): Promise<{ names: string[]; transcript?: TranscriptFile }> {
  const { brain, root, options } = open;
  const file = resolve(root, given);
  const real = existsSync(file) ? realpathSync(file) : file;
  const inBrain = isInside(root, real) ? relative(root, real).split(sep).join("/") : given;

  const folders = options.transcriptFolders ?? [];
  const all = folders.length > 0 ? (await discoverTranscripts(folders, exportListsOf(open))).transcripts : [];
  const id = parseTranscriptName(given)?.id ?? given;
  const inFile = all.filter((each) => attempt(() => realpathSync(each.file)) === real);
  if (inFile.length > 1)
    throw new Refusal(
      `${given} holds ${inFile.length} sessions. Give the id of the one to forget, such as ${inFile[0]?.id}.`,
    );
  const exact = all.find((each) => each.id === id) ?? inFile[0];
  if (exact) return { names: [exact.id, ...(brain.notes.has(inBrain) ? [inBrain] : [])], transcript: exact };

  const path = isMarkdown(inBrain) ? inBrain : given === "" ? undefined : noteNamed(brain, given)?.path;
  if (path !== undefined) {
    const { moves } = new StandingQueue(open, open.state.withoutWriting(), []);
    return { names: moves.pathsOf(moves.now(path)) };
  }
  const [begun, ...more] = all.filter((each) => id.length >= SHORTEST_PREFIX && each.id.startsWith(id));
  if (more.length > 0) throw new Refusal(`${more.length + 1} transcripts begin with "${id}". Give more of the id.`);
  return { names: [begun?.id ?? id], transcript: begun };
}

/** The lines of a note that was merged into another are that note's now, and no citation tells them apart. */
function refuseIfMerged({ state }: OpenBrain, path: string): void {
  for (const { proposal, verdict } of readHistory(state)) {
    const fold = proposal.operations.find((each) => each.op === "fold" && each.path === path);
    if (verdict === "accepted" && fold?.op === "fold")
      throw new Refusal(
        `${path} was merged into ${fold.to}, which now holds its text. Undo that merge (${proposal.id}) and forget it then, or forget ${fold.to}.`,
      );
  }
}

/** The notes that were there before Sleep Cycle first wrote in them, as far as this machine knows. */
function ownersNotes({ state }: OpenBrain): string[] {
  const existed = new Map<string, boolean>();
  for (const { path, before } of readHistory(state).flatMap(({ files }) => files))
    existed.set(path, before !== undefined && existed.get(path) !== false);
  return [...existed].flatMap(([path, isOwners]) => (isOwners ? path : []));
}

function gitWarning({ root }: OpenBrain, changes: readonly FileChange[], names: readonly string[]): string {
  const repository = Repository.at(root);
  if (!repository)
    return "The brain is in no git repository, so no git history holds it. Backups and synced copies may.";
  const paths = [...changes.map(({ path }) => path), ...names.filter(isMarkdown)];
  const log =
    paths.length > 0
      ? repository.ask(["log", "--all", "--format=%x01%h", "--name-only", "-z", "--relative", "--", ...paths])
      : "";
  const commits = (log?.split("\x01").slice(1) ?? []).map((entry) => entry.split(/\0\n?/).filter(Boolean));
  const files = [...new Set(commits.flatMap((each) => each.slice(1)))];
  const held =
    commits.length > 0
      ? `Git history still holds the earlier text of ${some(files)}, in ${counted(commits.length, "commit")}: ${some(commits.map(([hash = ""]) => hash))}.`
      : "Git history holds no version of the files that change.";
  return `${held} Commit messages, pull requests and other clones may quote it too. None of that is rewritten.`;
}

function some(items: readonly string[]): string {
  return items.slice(0, NAMED).join(", ") + (items.length > NAMED ? ` and ${items.length - NAMED} more` : "");
}
