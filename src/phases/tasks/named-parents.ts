import { addTo } from "../../base/grouping";
import type { Snapshot } from "../../brain/brain";
import { isWork, type Note } from "../../brain/notes/note";
import { wordsOf } from "./bodies";
import type { PendingGraph } from "./pending-graph";

/** An epic, a project, or a task that has children. */
export function isContainer(note: Note, brain: Snapshot): boolean {
  return note.type === "epic" || note.type === "project" || (isWork(note) && brain.childrenOf(note.path).length > 0);
}

/** Gives a way to find the one open epic or project whose whole title stands in a note's title. */
export function parentNamer(graph: PendingGraph): (note: Note) => Note | undefined {
  const { brain } = graph.context;
  const byName = new Map<string, Note[]>();
  const lengths = new Map<string, Set<number>>();
  for (const note of brain.notes.values()) {
    if (!graph.staysOpen(note) || !isContainer(note, brain)) continue;
    const words = wordsOf(bareTitle(note));
    const [first = ""] = words;
    addTo(byName, words.join(" "), note);
    lengths.set(first, (lengths.get(first) ?? new Set<number>()).add(words.length));
  }

  return (note: Note): Note | undefined => {
    if (byName.size === 0) return undefined;
    const words = wordsOf(note.title);
    const found = words.flatMap((word, start) =>
      [...(lengths.get(word) ?? [])].flatMap((length) => {
        // The very same title is a duplicate's, not a child's.
        const fits = start + length <= words.length && length < words.length;
        const parents = (fits && byName.get(words.slice(start, start + length).join(" "))) || [];
        return parents
          .filter((parent) => parent !== note && (note.type === "task" || parent.type === "project"))
          .filter((parent) => length > 1 || isUsedAsName(bareTitle(parent), note.title))
          .map((parent) => ({ parent, start, end: start + length }));
      }),
    );
    const whole = found.filter(
      (a) => !found.some((b) => b.start <= a.start && b.end >= a.end && b.end - b.start > a.end - a.start),
    );
    const parents = [...new Set(whole.map(({ parent }) => parent))];
    // A title may name both an epic and the project above it.
    const [lowest, other] = parents.filter((a) => !parents.some((b) => b !== a && graph.isWithin(b, a)));
    return lowest && !other && !graph.isWithin(lowest, note) ? lowest : undefined;
  };
}

function bareTitle({ title }: Note): string {
  return title.replace(/^\s*\[?(epic|project)(:|\])\s*/i, "");
}

/** One word, such as "Website", names a parent only as a label or as a proper noun. */
function isUsedAsName(name: string, title: string): boolean {
  const label = /^\[([^\]]+)\]|^([^:]+?)(?::| [-–—] )/.exec(title);
  if ((label?.[1] ?? label?.[2])?.toLowerCase() === name.toLowerCase()) return true;
  const [, ...later] = title.split(/[^\p{L}\p{N}]+/u);
  return /^\p{Lu}/u.test(name) && later.includes(name) && later.some((word) => /^\p{Ll}{4}/u.test(word));
}
