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
    .replace(/['’]/g, "")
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
  return hash >> 2;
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
