/**
 * The `index` phase keeps listings up to date. Here that means the marked regions of notes, which list a folder or the
 * brain's skills. Where the layout has an index that an agent loads at its start, `startup-index.ts` does the work
 * instead.
 */

import { clipped, counted, folderOf, hashOf, includesLabel, oneLine, stemOf } from "../../base";
import { filesKeptByHand } from "../../brain/governance";
import { markdownLink } from "../../brain/layouts/plain";
import { isEpisode, type Note } from "../../brain/notes/note";
import { firstText, withoutCode, withoutCommentMarks, withoutWikilinkMarks } from "../../markdown";
import { aboutWords } from "../../review/identity";
import { vacatesPath } from "../../review/operations";
import { filesOf, type Operation } from "../../review/proposal";
import { byPath, notesWhere } from "../shared/notes";
import { describeQueued } from "../shared/pending";
import { type Phase, type PhaseContext, type PhaseResult, resultOf } from "../shared/phase";
import { keepIndex } from "./startup-index";

const MARKER = "sleep-cycle:index";
const MARKERS = /<!-- *(\/?)sleep-cycle:index\b([^>\n]{0,300}?)-->/g;
const CLOSER = `<!-- /${MARKER} -->`;

/** The part of a note between two markers. */
interface Region {
  /** As it stands, with both markers. */
  readonly text: string;
  readonly opener: string;
  /** `skills`, or a folder; empty for the note's own. */
  readonly subject: string;
}

export const refreshIndexes: Phase = {
  name: "index",
  section: "Integrated",
  lightest: "short nap",
  focus: /\bindex/,
  needs: "knowledge",
  async run(context: PhaseContext): Promise<PhaseResult> {
    const { brain, queue, settings, health } = context;
    if (brain.layout.index) return keepIndex(brain.layout.index, context);
    const proposed = describeQueued(context);
    const governance = filesKeptByHand(settings.governanceFiles);
    const pending = [...queue.pending.values()];
    const awaiting = new Set(pending.filter(({ kind }) => kind === "index").flatMap(filesOf));
    const removals = pending.flatMap(({ operations }) => operations.filter(vacatesPath));
    const leaving = new Set(removals.map(({ path }) => path));
    const faults = new Map<string, string>();
    for (const { path, detail, normal } of health.findings.broken_links)
      if (!normal && governance.ignores(path)) faults.set(path, `it links to “${detail}”, which does not exist`);

    const indexes = findIndexes(context);
    for (const [path, regions] of indexes) {
      const note = brain.notes.get(path);
      const listings = regions.map((region) => ({ region, entries: notesListedBy(region, path, context) }));
      // A listing made now would link to a note that is about to go.
      const listsLeaving = listings.some(({ entries }) => entries.some((each) => leaving.has(each.path)));
      if (listsLeaving || awaiting.has(path) || queue.holds(path)) continue;
      const operations = listings.flatMap(({ region, entries }): Operation[] => {
        const text = regionText(region, entries, path, context);
        if (region.text.replaceAll("\r\n", "\n") === text) return [];
        if (region.text) return [{ op: "replace", path, find: region.text, text }];
        if (note) return [{ op: "append", path, text: `\n${text}\n` }];
        return [{ op: "create", path, text: `# ${path.split("/").at(-2) ?? "Index"}\n\n${text}\n` }];
      });
      if (operations.length === 0) continue;
      if (governance.ignores(path)) faults.set(path, "its index is out of date");
      else if (note && isEpisode(note))
        context.remark(`${path} has an index that is out of date, but an episode's body is never edited.`);
      else {
        const count = listings.reduce((sum, { entries }) => sum + entries.length, 0);
        await context.propose({
          kind: "index",
          about: aboutWords(operations),
          exactAbout: hashOf(JSON.stringify(operations)),
          title: `Refresh the index in ${path}`,
          reason: `It should list ${counted(count, "note")}. Text outside the markers stays.`,
          targets: [path],
          operations,
          obvious: true,
        });
      }
    }
    if (indexes.size + faults.size === 0) return { status: "skipped", reason: "The brain has no mechanical index." };
    for (const [path, detail] of faults)
      context.remark(`${path} is a governance file, and ${detail}. A cycle never edits it, so correct it yourself.`);
    return resultOf(proposed());
  },
};

/** By path, the regions that a note has or should be given. */
function findIndexes(context: PhaseContext): Map<string, Region[]> {
  const { brain, settings } = context;
  const indexes = new Map<string, Region[]>();
  const isMarked = (note: Note | undefined): boolean => includesLabel(note?.text ?? "", MARKER);
  for (const note of brain.notes.values()) {
    if (isMarked(note) && note.type !== "template") {
      const regions = regionsOf(note);
      if (!regions) context.remark(`${note.path}: its index markers do not pair up, so it is left alone.`);
      else if (regions.length > 0) indexes.set(note.path, regions);
    } else if (stemOf(note.path) === "SKILLS") {
      const region = newRegion("skills");
      const skills = notesListedBy(region, note.path, context);
      const isNamed = (skill: Note): boolean => note.text.includes(skillName(skill));
      const isListed = (skill: Note): boolean =>
        isNamed(skill) && note.text.includes(String(skill.fields.description ?? "").trim());
      // A file in some other corner that names none of them, such as a starter kit, is not about these skills.
      const isTheirs = skills.some((skill) => skill.path.startsWith(folderOf(note.path)) || isNamed(skill));
      if (isTheirs && note.type !== "template" && !skills.every(isListed)) indexes.set(note.path, [region]);
    }
  }
  for (const listed of settings.folderIndexes) {
    const folder = asFolder(listed);
    const names = ["index.md", "INDEX.md", "_index.md", "README.md", "readme.md"].map((name) => folder + name);
    const path = names.find((name) => brain.notes.has(name)) ?? `${folder}index.md`;
    if (isMarked(brain.notes.get(path))) continue;
    if (notesListedBy(newRegion(""), path, context).length > 0) indexes.set(path, [newRegion("")]);
    else context.remark(`The folder "${listed}" in folderIndexes holds no notes.`);
  }
  return indexes;
}

/** A note's regions, or nothing where its markers do not pair up. Markers inside code are only examples. */
function regionsOf(note: Note): Region[] | undefined {
  const markers = [...withoutCode(note.text).matchAll(MARKERS)];
  if (markers.length % 2 === 1 || markers.some((marker, at) => (marker[1] === "/") !== (at % 2 === 1)))
    return undefined;
  return markers.flatMap((opener, at) => {
    const closer = at % 2 === 0 && markers[at + 1];
    if (!closer) return [];
    const text = note.written.slice(opener.index, closer.index + closer[0].length);
    return [{ text, opener: opener[0], subject: opener[2]?.trim() ?? "" }];
  });
}

function newRegion(subject: string): Region {
  return { text: "", opener: `<!-- ${MARKER}${subject && ` ${subject}`} -->`, subject };
}

/** A folder as a person spells it, in the form that `folderOf` gives. */
function asFolder(written: string): string {
  return `${written.replaceAll("\\", "/").replace(/^\.?\/|\/$/g, "")}/`.replace(/^\.?\/$/, "");
}

/** What a region of the note at `path` lists. A private note's title stays out of any index that a model may read. */
function notesListedBy({ subject }: Region, path: string, context: PhaseContext): Note[] {
  const { brain } = context;
  const host = brain.notes.get(path);
  const folder = subject === "" ? folderOf(path) : asFolder(subject);
  const belongs = (note: Note): boolean =>
    subject === "skills" ? isSkill(note) : note.path.startsWith(folder) && note.type !== "index";
  const listed = notesWhere(brain, (note) => belongs(note) && note !== host && context.shared.mayCarry(note, host));
  return listed.sort(byPath);
}

function isSkill({ path }: Note): boolean {
  return stemOf(path) === "SKILL";
}

function skillName({ fields, path }: Note): string {
  return firstText(fields, "name") ?? path.split("/").at(-2) ?? "skill";
}

/** The region as it should be, with `\n` line ends. */
function regionText({ opener }: Region, entries: Note[], path: string, { brain }: PhaseContext): string {
  const lines = entries.map((note) => {
    const link = isSkill(note)
      ? markdownLink({ ...note, title: skillName(note) }, path)
      : brain.layout.link(note, path, brain);
    const about =
      firstText(note.fields, "description", "desc") ?? (link.includes(note.title) || isSkill(note) ? "" : note.title);
    const plain = withoutWikilinkMarks(withoutCommentMarks(clipped(about, 300)));
    return oneLine(`- ${link}${about && `: ${plain}`}`);
  });
  return [opener, ...lines, CLOSER].join("\n");
}
