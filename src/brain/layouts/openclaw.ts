import { dayInPath, legalStem, slug } from "../../base";
import { sectionsOf } from "../../markdown";
import { bySections, type Division } from "../notes/entries";
import type { Description, Layout, LayoutDefinition, NewNote, NoteFacts, Probe } from "../notes/layout";
import type { Filing, Insertion, NewEntry } from "../notes/memory";
import { daysNamedBy } from "../notes/named-days";
import { isInTemplateFolder } from "../notes/templates";
import { atEnd, citedForm, memoryLayout } from "./memory";
import { usualType } from "./plain";

const STARTUP = "MEMORY.md";
const LOG = /^\d{4}-\d\d-\d\d(-.*)?\.md$/;
const bullets = citedForm("- ");

function insert(text: string, { title, facts, why, how, explained }: NewEntry): Insertion {
  const items = [...facts, why, how].flatMap((each) => (typeof each === "object" ? [bullets.write(each)] : []));
  const block = [...items, ...(explained ? [`  - **Why:** ${why}`, `  - **How to apply:** ${how}`] : [])].join("\n");
  if (text === "") return { at: 0, text: `# ${title}\n\n${block}\n` };
  const at = sectionsOf(text).find((section) => slug(section.title) === slug(title))?.end ?? text.trimEnd().length;
  const endsList = /(^|\n)([-*] | +\S).*$/.test(text.slice(Math.max(0, at - 2000), at));
  return at === 0 ? atEnd(text, block) : { at, text: `${endsList ? "\n" : "\n\n"}${block}` };
}

const filing: Filing = {
  kinds: { fact: "anything that lasts" },
  advice: "A topic is a broad subject that holds many facts.",
  insert,
};

function describe(note: NoteFacts): Description {
  const { path, stem } = note;
  if (path === STARTUP) return { type: "knowledge" };
  // The charters at the top, such as SOUL.md, are neither episodes nor knowledge to be merged.
  if (!path.includes("/")) return { type: "index" };
  if (isInTemplateFolder(path)) return { type: "template" };
  // Each subject there has a folder, whose `summary.md` is the page about it.
  if (path.startsWith("knowledge/"))
    return { type: /^(index|readme)$/i.test(stem) ? "index" : "knowledge", implied: ["MEMORY"] };
  if (!path.startsWith("memory/")) return { type: "note" };
  if (dayInPath(stem) || daysNamedBy(path)) return { type: "daily" };
  return { type: usualType(note) === "index" ? "index" : "knowledge", implied: ["MEMORY"] };
}

/** An OpenClaw workspace: daily logs, topic files, `knowledge/`, and a MEMORY.md that is loaded whole. */
/** Many keep the agent's whole memory out of git. A rule that singles out a note or a subfolder keeps a secret instead. */
function isIgnoredAsMemory(path: string, isIgnored: (path: string) => boolean): boolean {
  if (/^(?:[A-Z]+\.md|memory\/|knowledge\/)$/.test(path)) return true;
  const top = path.slice(0, path.indexOf("/") + 1);
  const anotherDay = path.replace(/(?<=^memory\/\d{4}-\d\d-)\d\d.*(?=\.md$)/, "00");
  return isIgnored(`${top}any note.md`) || (anotherDay !== path && isIgnored(anotherDay));
}

export const openClaw: LayoutDefinition = {
  name: "openclaw",

  detect(probe: Probe): boolean {
    const top = probe.list("");
    if (top.includes("SOUL.md") && ["AGENTS.md", STARTUP, "memory"].some((name) => top.includes(name))) return true;
    return (top.includes(STARTUP) || top.includes("AGENTS.md")) && probe.list("memory").some((name) => LOG.test(name));
  },

  open(probe: Probe): Partial<Layout> {
    const names = probe.list("memory");
    const isFlat = !names.includes("topics") && names.some((name) => name.endsWith(".md") && !dayInPath(name));
    return {
      ...memoryLayout,
      filing,
      startup: { path: STARTUP, characters: 20_000 },
      divisionOf: (path: string): Division | undefined => (path === STARTUP ? bySections : undefined),
      ignored: ["/*/", "!/memory/", "!/knowledge/", "/DREAMS.md", "/memory/dreaming/"],
      directives: /^(?:reply_to(?:_current|:.*)|audio_as_voice|\/?tts(?::.*)?)$/,
      readsGitIgnored: isIgnoredAsMemory,
      observations: bullets,
      describe,
      // A date in its name would make a topic file a daily log.
      knowledgePath: ({ title }): string =>
        `memory/${isFlat ? "" : "topics/"}${legalStem(slug(title).replace(/(\d{4})-?(\d\d)-?(\d\d)/g, "$1-$2$3"))}.md`,
      blankNote: ({ title }: NewNote): string => `# ${title}\n`,
    };
  },
};
