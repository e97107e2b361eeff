/**
 * Unites two versions of a body, with no common ancestor to go by. Ours stays as it is, byte for byte. Each line that
 * only theirs has goes in after the line that it follows there, under its own heading or item, unless it is one of ours
 * cut short. The time is linear.
 */
import { addTo } from "../base";
import { codeBlocks, type Range } from "./code";
import { hiddenRanges } from "./hidden";
import { headingLevel, isListItem, isSubstantial, lineEndOf, withLineEnds, withoutHeadingMark } from "./lines";
import { comparable } from "./quotation";

const FORMULA = /^[ \t]*\$\$[ \t]*\r?\n[\s\S]*?\$\$/gm;

/** A line, or lines that make sense only together: a code block, a formula or a hidden passage. */
interface Unit {
  text: string;
  /** The blank lines above it. */
  readonly gap: string;
  readonly index: number;
  readonly indent: number;
  /** A heading's level, and otherwise 0. */
  readonly level: number;
  readonly isItem: boolean;
  readonly opensList: boolean;
  /** It is the heading with which the body opens. */
  readonly isTitle: boolean;
  /** The item or heading that it stands under, other than the title. */
  readonly parent: Unit | undefined;
  /** The same unit in the other version. */
  twin?: Unit;
}

/** What a line says, whatever its indentation, its bullet or its heading's level. Empty for a blank line. */
export function sayingOf(line: string): string {
  const words = line.trim().replace(/^[-*+][ \t]+/, "");
  return comparable(headingLevel(words) > 0 ? `# ${withoutHeadingMark(words)}` : words);
}

/** `wholesIn` gives further ranges that must not be taken apart. */
export function unitedBodies(ours: string, theirs: string, wholesIn: (body: string) => Range[] = () => []): string {
  const [own, other] = [ours, theirs].map((body) => unitsOf(body, wholesIn(body))) as [Unit[], Unit[]];
  if (own.length === 0) return other.length === 0 ? ours : withLineEnds(theirs, lineEndOf(ours + theirs));
  pair(own, other);
  unpairChance(other);
  const [ownLeft, otherLeft] = [own, other].map((units) => units.filter(({ twin }) => !twin)) as [Unit[], Unit[]];
  const isCutShort = cutShortOf(ownLeft.map(({ text }) => text));
  const settings = new Set(ownLeft.map(settingsFormatOf));
  for (const unit of otherLeft)
    if (settingsFormatOf(unit) && settings.has(settingsFormatOf(unit)) && !unit.text.includes("-->"))
      unit.text = `<!-- In the other version:\n${unit.text.trimEnd()}\n-->\n`;
  const added = new Map<number, Unit[]>();

  let place = own[0]?.isTitle ? 1 : 0;
  for (const unit of other) {
    if (unit.twin) place = unit.twin.index + 1;
    else if (unit !== other.at(-1) || !isCutShort(unit.text)) {
      while (!unit.isTitle && comesFirst(own[place], unit)) place++;
      addTo(added, place, unit);
    }
  }

  const eol = lineEndOf(ours.includes("\n") ? ours : theirs);
  const written: string[] = [];
  let last: Unit | undefined;
  const write = (unit: Unit, gap: string, text: string): void => {
    if (last && !last.text.endsWith("\n")) written.push(eol);
    // A unit that opened its body or its list may now have something else above it.
    const joinsList = isInList(last) && unit.opensList && (unit.index === 0 || other[unit.index] === unit);
    const followsProse = last?.level === 0 && !isInList(last) && unit.isItem && unit.indent === 0 && !unit.opensList;
    written.push(joinsList ? "" : (last && unit.index === 0) || (followsProse && !gap) ? eol : gap, text);
    last = unit;
  };
  for (let at = 0; at <= own.length; at++) {
    for (const unit of added.get(at) ?? [])
      write(unit, last ? withLineEnds(unit.gap, eol) : (own[0]?.gap ?? ""), withLineEnds(unit.text, eol));
    const unit = own[at];
    if (unit) write(unit, unit.gap, unit.text);
  }
  const end = own.reduce((length, { gap, text }) => length + gap.length + text.length, 0);
  return written.join("") + (last?.text.endsWith("\n") || !ours.endsWith("\n") ? "" : eol) + ours.slice(end);
}

/** Gives a test of whether a line is only the start of one of these, as when a file was synced while it was being typed. */
export function cutShortOf(lines: readonly string[]): (line: string) => boolean {
  return (line: string): boolean => {
    const start = sayingOf(line).replace(/[\s[\]()]{1,9}$/, "");
    return isSubstantial(start) && lines.some((each) => sayingOf(each).startsWith(start));
  };
}

/** A program may read a block of YAML, JSON or TOML as its settings, and two of them would contradict each other. */
function settingsFormatOf({ text }: Unit): string | undefined {
  return /^(?:```|~~~)+ ?(ya?ml|json|toml)\s/i.exec(text)?.[1];
}

/** Whether each body has a block of settings that the other lacks, in one format. */
export function haveRivalSettings(ours: string, theirs: string): boolean {
  const [own, other] = [ours, theirs].map((body) => unitsOf(body, []).filter(settingsFormatOf)) as [Unit[], Unit[]];
  const formatsOnlyIn = (units: Unit[], others: Unit[]): (string | undefined)[] =>
    units.filter((unit) => !others.some((each) => sayingOfUnit(each) === sayingOfUnit(unit))).map(settingsFormatOf);
  return formatsOnlyIn(own, other).some((format) => formatsOnlyIn(other, own).includes(format));
}

function isInList(unit: Unit | undefined): boolean {
  return unit !== undefined && (unit.isItem || unit.indent > 0);
}

/** Whether one of our units stays above a new one that could go just before it. */
function comesFirst(own: Unit | undefined, added: Unit): boolean {
  if (!own) return false;
  // A line that carries on a paragraph, an item or a table stays with it.
  const carriesOn = (unit: Unit): boolean => unit.gap === "" && !unit.isItem && unit.level === 0 && unit.index > 0;
  if (carriesOn(added)) return !own.twin && carriesOn(own);
  if (own.indent > added.indent) return true;
  if (own.twin || own.indent < added.indent) return false;
  return own.level === 0 || (added.level > 0 && own.level >= added.level);
}

/** Finds each unit's twin: first under the same parent, and then wherever it may have moved. */
function pair(own: readonly Unit[], other: readonly Unit[]): void {
  const sayings = new Map([...own, ...other].map((unit) => [unit, sayingOfUnit(unit)]));
  const saying = (unit: Unit | undefined): string => (unit && sayings.get(unit)) ?? "";
  const match = (keyOf: (unit: Unit) => string, fits: (a: Unit, b: Unit) => boolean): void => {
    const waiting = new Map<string, Unit[]>();
    for (const unit of own.toReversed()) if (!unit.twin) addTo(waiting, keyOf(unit), unit);
    for (const unit of other) {
      const alike = unit.twin ? undefined : waiting.get(keyOf(unit));
      const twin = alike?.at(-1);
      if (!twin || !fits(twin, unit)) continue;
      alike?.pop();
      [unit.twin, twin.twin] = [twin, unit];
    }
  };
  const placed = (unit: Unit): string => [unit.parent?.parent, unit.parent, unit].map(saying).join("\n");
  match(placed, () => true);
  // Where each side added a parent of its own, the same words under both say two things, unless one was only reworded.
  match(saying, ({ parent: a }, { parent: b }) => !a || !b || !!a.twin || !!b.twin || isReworded(saying(a), saying(b)));
}

/** Two texts that share only a few short lines of prose are not woven together at those lines. */
function unpairChance(other: readonly Unit[]): void {
  const prose = other.filter((unit) => unit.level === 0 && !isInList(unit));
  const paired = prose.filter(({ twin }) => twin);
  if (paired.length * 5 >= prose.length || paired.some(({ text }) => isSubstantial(text))) return;
  for (const unit of paired) for (const each of [unit.twin, unit]) if (each) each.twin = undefined;
}

function sayingOfUnit({ text }: Unit): string {
  // In a block of code, indentation is part of what is said.
  return text.trimEnd().includes("\n") ? text.replace(/\r?\n/g, "\n").trim() : sayingOf(text);
}

/** Whether most words of the shorter are in the longer, and no number has changed. */
function isReworded(a: string, b: string): boolean {
  const wordsOf = (text: string): string[] => text.slice(0, 200).match(/[\p{L}\p{N}]+/gu) ?? [];
  const [few = [], many = []] = [wordsOf(a), wordsOf(b)].sort((x, y) => x.length - y.length);
  const changed = few.filter((word) => !many.includes(word));
  return changed.length * 2 < few.length && !changed.some((word) => /\d/.test(word));
}

function unitsOf(body: string, more: readonly Range[]): Unit[] {
  const formulas = Array.from(body.matchAll(FORMULA), ({ index, 0: all }): Range => [index, index + all.length]);
  const wholes = [...codeBlocks(body), ...hiddenRanges(body), ...formulas, ...more].sort(([a], [b]) => b - a);
  const units: Unit[] = [];
  const [headings, items]: [Unit[], Unit[]] = [[], []];
  let [at, wholeEnd, gap] = [0, 0, ""];
  for (const text of body.split(/(?<=\n)/)) {
    const last = units.at(-1);
    if (last && at < wholeEnd) last.text += text;
    else if (text.trim() === "") gap += text;
    else {
      const indent = (/^[ \t]*/.exec(text)?.[0] ?? "").replaceAll("\t", "    ").length;
      const [level, isItem] = [headingLevel(text), isListItem(text)];
      while ((items.at(-1)?.indent ?? -1) >= indent) items.pop();
      while (level > 0 && (headings.at(-1)?.level ?? 0) >= level) headings.pop();
      const [parent, isTitle] = [items.at(-1) ?? headings.at(-1), !last && level === 1];
      const opensList = isItem && !isInList(last);
      const unit = { text, gap, index: units.length, indent, level, isItem, opensList, isTitle, parent };
      units.push(unit);
      if (isItem) items.push(unit);
      if (level > 0 && !isTitle) headings.push(unit);
      gap = "";
    }
    at += text.length;
    while ((wholes.at(-1)?.[0] ?? at) < at) wholeEnd = Math.max(wholeEnd, wholes.pop()?.[1] ?? 0);
  }
  return units;
}
