/** The merge of ordinary notes that are one page: which of them stays, and what becomes of the others. */

import { counted, folderOf, slug, stemOf } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { echoesIn } from "../../brain/copies/joining";
import { sayingsOf } from "../../brain/copies/overlap";
import { hasFixedPointer, pointersIn, pointsTo } from "../../brain/copies/same-pages";
import { isKnowledge, type Note, writtenBody } from "../../brain/notes/note";
import { observationsOf } from "../../brain/sources";
import { footnotesIn, namedBlocksIn, sayingOf, withoutBullet } from "../../markdown";
import type { PartDraft } from "../../review/groups";
import type { Operation } from "../../review/proposal";
import { titleLine } from "./carry-over";
import { anchorsTo, linksFollowing, type Merging } from "./following-links";
import { filingDepth } from "./merge-notes";

export interface PageMerge {
  readonly survivor: Note;
  readonly losers: readonly Note[];
}

/**
 * The owner would keep the note that the other points to, then the one that is named as nearly all notes are, then the
 * one that fewer links have to leave, then the one that is filed deeper, then the longer one. A note stays in any case if
 * a link to it cannot follow. Nothing where that holds for each of two notes.
 */
export function bestMerge(notes: readonly Note[], merging: Merging, argued?: Note): PageMerge | undefined {
  const { brain } = merging;
  const options = notes.flatMap((survivor) => {
    if (notes.some((other) => other !== survivor && pointsTo(survivor, other, brain))) return [];
    const followed = notes.flatMap((loser) => {
      const isTangled =
        sharesLabel(loser, survivor) ||
        hasFixedPointer(loser, survivor, brain) ||
        hasFixedPointer(survivor, loser, brain);
      const links = loser !== survivor && !isTangled && linksFollowing(loser, survivor, merging);
      return links ? [{ loser, rewrites: links.length }] : [];
    });
    const merits = [
      followed.length,
      Number(survivor === argued),
      Number(isKnowledge(survivor) && observationsOf(survivor, brain).length > 0),
      Number(merging.isUsualName(survivor)),
      -followed.reduce((sum, { rewrites }) => sum + rewrites, 0),
      // A note that is named for its folder is at home there.
      Number(slug(folderOf(survivor.path).split("/").at(-2) ?? "") === slug(stemOf(survivor.path))),
      filingDepth(survivor),
      sayingsOf(survivor).size,
      Number(survivor.path === survivor.path.replace(/\s+(?=\.\w+$)/, "")),
      survivor.written.length,
      -survivor.path.length,
    ];
    return followed.length > 0 ? [{ survivor, losers: followed.map(({ loser }) => loser), merits }] : [];
  });
  return options.sort((a, b) => b.merits.map((merit, at) => merit - (a.merits[at] ?? 0)).find(Boolean) ?? 0)[0];
}

/** In one note, two footnotes with one label would be taken for each other. So would two blocks with one id. */
function sharesLabel(a: Note, b: Note): boolean {
  return [footnotesIn, namedBlocksIn].some((labelsIn) => {
    const own = labelsIn(writtenBody(a));
    return [...labelsIn(writtenBody(b))].some(([label, text]) => (own.get(label) ?? text) !== text);
  });
}

/** `dropped` are further lines of the losers that the survivor is not to gain. */
export function mergePart(
  { survivor, losers }: PageMerge,
  merging: Merging,
  dropped: readonly string[] = [],
): PartDraft & { readonly operations: Operation[]; readonly losses: string[] } {
  const { brain } = merging;
  let heading = titleLine(survivor);
  const folds = losers.map((loser) => {
    const title = titleLine(loser);
    const lines = writtenBody(loser).split(/\r?\n/);
    const isPointer = [survivor, ...losers].some((other) => other !== loser && pointsTo(loser, other, brain));
    // A note that has done without a heading does not need one that only says its name again.
    const ownName = sayingsOf(survivor).size > 0 && slug(title ?? "") === slug(stemOf(survivor.path)) ? "" : undefined;
    const rival = heading ?? ownName;
    const isSecond = rival !== undefined && title !== undefined && !isAnchored(loser, title, rival, brain);
    const pointer = isPointer
      ? lines.filter((line) => sayingsOf(loser).has(sayingOf(line)))
      : pointersIn(loser, survivor, brain);
    const titles = isSecond ? lines.filter((line) => line.trim() === title).slice(0, 1) : [];
    if (!isSecond) heading ??= title;
    const pointers = pointersIn(survivor, loser, brain);
    const bullets = sayingsOf(loser).size === 0 ? lines.filter((line) => /^\s*[-*+]\s*$/.test(line)) : [];
    return {
      loser,
      pointer: [...pointer, ...pointers],
      pointers,
      without: [...titles, ...bullets, ...pointer, ...echoesIn(loser, survivor), ...dropped],
    };
  });
  const links = losers.flatMap((loser) => linksFollowing(loser, survivor, merging) ?? []);
  const referrers = new Set(
    links.flatMap(({ path }) =>
      brain.edgesFrom(path).some(({ to }) => losers.some((each) => each.path === to)) ? [path] : [],
    ),
  );
  const pointers = folds.flatMap(({ pointer }) => pointer.map((line) => `“${withoutBullet(line).trim()}”`));
  const ids = losers.flatMap(({ id }) => (id && survivor.id && id !== survivor.id ? [`the id ${id}`] : []));
  const left = [...pointers, ...ids];
  return {
    targets: [survivor, ...losers].map(({ path }) => path),
    line: [
      `${losers.map(({ path }) => path).join(" and ")} ${losers.length > 1 ? "go" : "goes"} into ${survivor.path}.`,
      ...(referrers.size > 0 ? [`Links follow in ${counted(referrers.size, "note")}.`] : []),
      ...(left.length > 0 ? [`Not carried over: ${left.join("; ")}.`] : []),
    ].join(" "),
    operations: [
      ...folds.map(
        ({ loser, without, pointers }): Operation => ({
          op: "fold",
          path: loser.path,
          to: survivor.path,
          renamed: true,
          without,
          pointers,
        }),
      ),
      ...links,
    ],
    losses: folds.flatMap(({ without, pointers }) => [...without, ...pointers]),
  };
}

/** Whether a link leads to a note's own title as a heading, and the survivor's title would not do in its place. */
function isAnchored(note: Note, title: string, heading: string, brain: Snapshot): boolean {
  const isAsGood = sayingOf(title).toLowerCase() === sayingOf(heading).toLowerCase();
  return !isAsGood && anchorsTo(note, brain).some((anchor) => slug(anchor) === slug(title));
}
