/** Spellings of names: as compared, as slugs, and as file names that are legal everywhere. */

/** The form in which two names are compared. */
export function fold(name: string): string {
  return (/[^ -~]/.test(name) ? name.normalize("NFC") : name).toLowerCase();
}

export function slug(name: string): string {
  return fold(name)
    .replace(/['’]/g, "")
    .replace(/(?<=\p{L})#/gu, "-sharp")
    .replace(/[^\p{L}\p{N}\p{M}+]+/gu, "-")
    .replace(/^-|-$/g, "");
}

export function withoutExtension(path: string): string {
  return path.replace(/\.(md|markdown)$/i, "");
}

export function stemOf(path: string): string {
  return withoutExtension(path.slice(path.lastIndexOf("/") + 1));
}

/** With its final `/`, or empty at the top. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

export function isMarkdown(path: string): boolean {
  return /\.(md|markdown)$/i.test(path);
}

/** A file's stem that Windows accepts and that a wikilink can spell. */
export function legalStem(name: string): string {
  const plain = name.replace(/[<>:"/\\|?*#^[\]\p{Cc}\p{Cf}]/gu, " ").replace(/\s+/g, " ");
  const stem =
    Array.from(plain)
      .slice(0, 60)
      .join("")
      .replace(/^[. -]+|[. -]+$/g, "") || "note";
  return /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(stem) ? `note-${stem}` : stem;
}
