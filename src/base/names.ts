/** Spellings of names: as compared, as slugs, and as file names that are legal everywhere. */
import { hashOf } from "./hash";

/** The form in which two names are compared. */
export function fold(name: string): string {
  return (/[^ -~]/.test(name) ? name.normalize("NFC") : name).toLowerCase();
}

export function slug(name: string): string {
  if (/^[\w -]*$/.test(name))
    return name
      .toLowerCase()
      .replace(/[ _-]+/g, "-")
      .replace(/^-|-$/g, "");
  return fold(name)
    .replace(/['’]|[\ufe00-\ufe0f]/g, "")
    .replace(/(?<=\p{L})#/gu, "-sharp")
    .replace(/[^\p{L}\p{N}\p{M}+]+/gu, "-")
    .replace(/^-|-$/g, "");
}

/**
 * A quick hash of a name, equal for names that fold alike or have the same slug, and seldom for others. A plain name
 * is hashed without making a new string, so a table of every title is several times quicker to build.
 */
export function sketch(name: string): number {
  const text = /^[\w -]*$/.test(name) ? name : slug(name).normalize();
  let hash = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const isSeparator = code === 32 || code === 45 || code === 95;
    // Setting the bit of value 32 turns an ASCII letter to lower case.
    if (!isSeparator) hash = (Math.imul(hash, 0x01000193) + (code | 32)) | 0;
  }
  // The high bits go, to make it a small integer. The low ones tell apart names that differ in their last letter.
  return (hash << 2) >> 2;
}

export function withoutExtension(path: string): string {
  if (path.endsWith(".md")) return path.slice(0, -3);
  return path.includes(".") ? path.replace(/\.(md|markdown)$/i, "") : path;
}

export function stemOf(path: string): string {
  return withoutExtension(path.slice(path.lastIndexOf("/") + 1));
}

/** With its final `/`, or empty at the top. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

export function isMarkdown(path: string): boolean {
  return path.endsWith(".md") || /\.(md|markdown)$/i.test(path);
}

/** What each sync tool adds to the end of a name when it keeps both sides of a conflict. */
const CONFLICT_MARKS = [
  // Syncthing, and ownCloud's older clients.
  /(?:\.sync-|_)conflict-\d{8}-\d{6}(?:-\w+)?/,
  // Dropbox, Nextcloud, ownCloud, Obsidian Sync and Box.
  / ?\((?:[^()]|\([^()]*\))*conflicted copy(?:[^()]|\([^()]*\))*\)(?: \(\d+\))?/,
  // The same tools in other languages, and Seafile and Proton Drive: the word for a conflict, then a date.
  / ?\([^()]*(?:[ck]onfli|конфликт|冲突|衝突|競合|충돌)[^()]*\d{4}-\d\d-\d\d[^()]*\)/,
  // Dropbox's other conflicts, and pCloud.
  / \((?:case|selective sync|unicode encoding|whitespace) conflict(?: \d+)?\)| [([]conflicted(?: \d+)?[)\]]/,
  // SilverBullet, which adds a time or a count.
  /\.conflicted[.:]\d+/,
  // Any tool that adds the word and a time.
  /[._-]conflict(?:ed)?[._-]\d{4}-?\d\d-?\d\d[T_ -]?\d\d[\dZ.-]*/,
  // Synology Drive.
  /_[^_]+_[a-z]{3}-\d\d-\d{4,6}-\d{4}_[a-z]*conflict(?:_\d+)?/,
  // Google Drive.
  / ?\[conflict(?: \d+)?\]|_conf\(\d+\)/,
];
/** OneDrive adds the computer's name, which can be told only if Windows or macOS chose it. Then Resilio and Sync.com. */
const CASED_CONFLICT_MARK =
  /-(?:DESKTOP|LAPTOP)-[A-Z\d]{7,8}(?:-\d+)?$|-[^-]+['’]s (?:MacBook(?: Air| Pro)?|iMac|Mac mini|Mac Studio)(?: \(\d+\)|-\d+)?$|\.Conflict\d*$|-CONFLICT-\d+$/;
const CONFLICT_MARK = new RegExp(`(?:${CONFLICT_MARKS.map((mark) => mark.source).join("|")})$`, "i");
/** `git mergetool` writes a file for each of these at once, with the number of its process. */
const MERGE_ROLES = ["LOCAL", "REMOTE", "BASE", "BACKUP"];
const MERGE_MARK = new RegExp(String.raw`[_-](${MERGE_ROLES.join("|")})[_-]\d{2,7}(?=\.\w+$)`);
const MAY_BE_CONFLICT = /[()[]|conflict|TOP-|s i?Mac|[ELP][_-]\d\d+\./i;

/**
 * The path of the file that this one is a sync tool's conflict copy of, whether or not that file still exists.
 * Google Drive also writes a mere `Name (1)`, which counts only if `exists` is given and finds `Name`.
 * So do the files of `git mergetool`, if it finds a second of them too: `KNOWLEDGE_BASE_2025` alone is a note.
 */
export function conflictOriginalOf(path: string, exists?: (path: string) => boolean): string | undefined {
  if (!MAY_BE_CONFLICT.test(path)) return undefined;
  const stem = withoutExtension(path);
  const extension = path.slice(stem.length);
  const original = stem.split("/").map(withoutConflictMarks).join("/");
  if (original !== stem) return original + extension;
  if (isMergeFile(path)) {
    const merged = path.replace(MERGE_MARK, "");
    const others = MERGE_ROLES.map((role) => path.replace(MERGE_MARK, (mark, own) => mark.replace(own, role))).filter(
      (each) => each !== path,
    );
    return exists?.(merged) && others.some((other) => exists(other)) ? merged : undefined;
  }
  const unnumbered = stem.replace(/ ?\(1\)$/, "") + extension;
  return unnumbered !== path && exists?.(unnumbered) ? unnumbered : undefined;
}

/** Whether it has the name of a file that `git mergetool` leaves. */
export function isMergeFile(path: string): boolean {
  return MERGE_MARK.test(path);
}

/** Whether that is the name of a merge's common ancestor, or of its result with the markers still in it. */
export function isMergeScaffold(path: string): boolean {
  return ["BASE", "BACKUP"].includes(MERGE_MARK.exec(path)?.[1] ?? "");
}

/** A folder can be a conflict copy too, and a copy can be copied again. */
function withoutConflictMarks(name: string): string {
  const shorter = name.replace(CONFLICT_MARK, "").replace(CASED_CONFLICT_MARK, "");
  return shorter === name || shorter === "" ? name : withoutConflictMarks(shorter);
}

/** What iCloud, file managers and OneDrive add to the name of a second file. People write such names too. */
const COPY_MARKS = [
  /(?<=[^ ])(?: [1-9]\d?| ?\([1-9]\d?\))$/,
  /(?<=[^ ])(?:[ _-]+copy| ?\((?:another )?copy(?: \d+)?\))(?: \d+| ?\(\d+\))?$|^copy (?:\(\d+\) )?of /i,
  /(?<=[^ ])(?: - | )(?:kopie|kopia|kopi|copie|c[oó]pia|копия|副本|コピー|복사본)(?: \d+| ?\(\d+\))?$/i,
  /(?<=[^A-Z\d -]|\d\d)-[A-Z][A-Z\d-]{3,14}$/,
];
const MAY_BE_COPY = /(?: \d\d?|\)|-[A-Z][A-Z\d-]+|[^ -~])\.\w+$|[cCkK][oó]p[yi]|копия/;

/** The paths of which this one may be a copy, going by its name alone. "Chapter 2" shows that a name proves nothing. */
export function possibleOriginalsOf(path: string): string[] {
  if (!MAY_BE_COPY.test(path)) return [];
  const stem = stemOf(path);
  const extension = path.slice(withoutExtension(path).length);
  return COPY_MARKS.flatMap((mark) => (mark.test(stem) ? folderOf(path) + stem.replace(mark, "") + extension : []));
}

const LONGEST_STEM = 70;

/** A file's stem that Windows accepts and that a wikilink can spell. Two long names that start alike stay apart. */
export function legalStem(name: string): string {
  const plain = name.replace(/[<>:"/\\|?*#^[\]\p{Cc}\p{Cf}]/gu, " ").replace(/\s+/g, " ");
  const whole = plain.replace(/^[. -]+|[. -]+$/g, "") || "note";
  const start = Array.from(whole)
    .slice(0, LONGEST_STEM - 12)
    .join("");
  const stem =
    whole.length <= LONGEST_STEM ? whole : `${start.replace(/[ -][^ -]{0,15}$/, "")}-${hashOf(whole).slice(0, 4)}`;
  return /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(stem) ? `note-${stem}` : stem;
}

/** Like `includes`, for words with a colon in them. Going from colon to colon is many times quicker than from letter to letter. */
export function includesLabel(text: string, label: string): boolean {
  const before = label.indexOf(":");
  for (let at = text.indexOf(":", before); at >= 0; at = text.indexOf(":", at + 1))
    if (text[at - 1] === label[before - 1] && text.startsWith(label, at - before)) return true;
  return false;
}
