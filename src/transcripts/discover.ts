import { basename } from "node:path";
import { hashOf, localDay, roughly } from "../base";
import { headlessTest } from "./gemini-headless";
import { type ExportLists, listingOf } from "./holders";
import { asTime } from "./input/json";
import { causeOf } from "./input/text";
import { recordedWorkingFolder, Sidecars } from "./sidecars";
import { type Sniffed, type Sniffer, sniff } from "./sniff";
import type { Discovery, TranscriptFile } from "./transcript";
import { type FoundFile, stemOf, walk } from "./walk";

type Candidate = FoundFile & Sniffed & Pick<TranscriptFile, "held">;

const MAX_NAME = 80;
/** OpenClaw renames the log of a session that is deleted. One that was only reset is the person's, and is read. */
const DELETED = /\.jsonl\.deleted(?:\.[^\\/]*)?$/;
const LIVE = /(?:^|[\\/])[^.\\/]+\.jsonl$/;

/** Finds the transcripts under the folders. Of a file that is one session, it reads only the head. Never rejects for a bad file. */
export async function discoverTranscripts(
  folders: readonly string[],
  lists?: ExportLists,
  sniffer: Sniffer = ({ file }) => sniff(file),
): Promise<Discovery> {
  const { files, unreadable } = await walk(folders);
  const sidecars = new Sidecars();
  const candidates: Candidate[] = [];
  const leftOut = { program: 0, deleted: 0 };
  for (const found of files) {
    if (found.ofSubagent) {
      if (/\.jsonl?$/.test(found.file)) leftOut.program++;
      continue;
    }
    try {
      const sniffed = (await sidecars.take(found)) ? undefined : await sniffer(found);
      if (typeof sniffed === "string") {
        const { sessions, fault } = await listingOf(found, sniffed, lists);
        for (const session of sessions)
          candidates.push({ ...found, ...session, fingerprint: "", held: { in: sniffed, as: session.id } });
        if (fault) unreadable.push({ file: found.file, reason: fault });
      }
      // Its strings are slices, which keep the file's whole head in memory. Clones do not.
      else if (sniffed) candidates.push({ ...found, ...structuredClone(sniffed) });
    } catch (error) {
      unreadable.push({ file: found.file, reason: causeOf(error) });
    }
  }

  const isHeadless = headlessTest();
  const deleted = new Set(candidates.filter(({ file }) => DELETED.test(file)).map(sessionOf));
  // A database knows who started a session, and an older log or an archive of that session may not.
  const ofPrograms = new Set(candidates.filter(({ held, ignored }) => held && ignored).map(sessionOf));
  const faultOf = async (each: Candidate): Promise<keyof typeof leftOut | undefined> => {
    const id = sessionOf(each);
    if (each.ignored || ofPrograms.has(id) || sidecars.wasRunByProgram(id) || (await isHeadless({ ...each, id })))
      return "program";
    // A deleted session's backups, checkpoints and earlier archives go with it. A live log shows that it was restored.
    return deleted.has(id) && !each.held && !LIVE.test(each.file) ? "deleted" : undefined;
  };
  const ids = new Set<string>();
  const transcripts: TranscriptFile[] = [];
  // Oldest first, so that a later session with the same id does not take it from an earlier one.
  for (const copies of groupBySession(candidates).sort(([a], [b]) => beganMs(a) - beganMs(b))) {
    const [best] = copies;
    const fault = await faultOf(best);
    if (fault) {
      if (best.bytes > 0) leftOut[fault]++;
      continue;
    }
    const session = sessionOf(best);
    const workingFolder = best.workingFolder ?? (await recordedWorkingFolder(best.file));
    const project = workingFolder?.split(/[\\/]/).findLast(Boolean)?.replace(/\p{C}/gu, "").slice(0, MAX_NAME);
    const summary = sidecars.summaryOf(session);
    const day = localDay(new Date(beganMs(best)));
    transcripts.push({
      file: best.file,
      ...(best.held && { held: best.held }),
      format: best.format,
      id: claimId(best, ids),
      date: statedStart(best) && day,
      began: roughly(day),
      ...(project ? { project, workingFolder } : best.folderHash && { folderHash: best.folderHash }),
      bytes: best.bytes,
      modifiedMs: best.modifiedMs,
      minedElsewhere: copies.some((copy) => sidecars.isMined(copy, session)),
      ...(summary && { summary }),
    });
  }
  return { transcripts: transcripts.reverse(), unreadable, leftOut };
}

/** Groups the files that hold the same session, such as a log and its export. Each group has the best to read first. */
function groupBySession(candidates: readonly Candidate[]): [Candidate, ...Candidate[]][] {
  const groups = new Map<string, [Candidate, ...Candidate[]]>();
  for (const candidate of candidates.toSorted(
    (a, b) => rank(a) - rank(b) || (a.held ? b.modifiedMs - a.modifiedMs : 0) || b.bytes - a.bytes,
  )) {
    const { format, id, began, file, fingerprint, bytes, held } = candidate;
    const marks = [`copy ${id} ${fingerprint} ${bytes}`];
    if (id && format === "markdown") marks.push(`export ${id}`);
    else if (id) marks.push(`session ${format} ${id} ${began} ${held ? id : stemOf(file)}`);
    const copies = marks.map((mark) => groups.get(mark)).find(Boolean);
    copies?.push(candidate);
    const group = copies ?? [candidate];
    if (id && format !== "markdown") marks.push(`export ${id}`, `export ${id.slice(0, 8)}`);
    for (const mark of marks) if (!candidate.ignored || !groups.has(mark)) groups.set(mark, group);
  }
  return [...new Set(groups.values())];
}

/** Lower is better: a database or a live log is more up to date than a compressed, older or exported copy of it. */
function rank({ file, format, ignored, held }: Candidate): number {
  if (held) return held.in === "database" ? -2 : -1;
  // A subagent's log may carry the id of the session that started it.
  return format === "markdown" ? 3 : ignored ? 2 : file.endsWith(".jsonl") ? 0 : 1;
}

function sessionOf({ id, file }: Candidate): string {
  return id ?? stemOf(file);
}

/** An id fit for a note, a file name and a command line, and unique even where case is ignored. */
function claimId(candidate: Candidate, taken: Set<string>): string {
  const plain = sessionOf(candidate)
    .normalize("NFC")
    .replace(/[^\p{L}\p{N}_]+/gu, "-");
  const base = [...plain].slice(0, MAX_NAME).join("").replace(/^-|-$/g, "") || "session";
  let id = base;
  for (let tries = 0; taken.has(id.toLowerCase()); tries++) {
    const hash = hashOf(`${basename(candidate.file)} ${candidate.began} ${tries}`);
    id = `${base}-${hash.slice(0, 6)}`;
  }
  taken.add(id.toLowerCase());
  return id;
}

function statedStart({ began, file, held }: Candidate): string | undefined {
  // A day in an export's name is when it was made.
  if (held) return began;
  const day = /(?<![\da-f])(20\d\d)-?(\d\d)-?(\d\d)(?![\da-f])/.exec(basename(file))?.slice(1).join("-");
  return began ?? asTime(day);
}

function beganMs(candidate: Candidate): number {
  const time = statedStart(candidate);
  return time ? Date.parse(time) : candidate.modifiedMs;
}
