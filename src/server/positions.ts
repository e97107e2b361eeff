/** Between the engine's offsets and an editor's positions. The editor drops a BOM and evens out line ends. */

export interface Position {
  readonly line: number;
  readonly character: number;
}

export function positionAt(text: string, offset: number): Position {
  const lines = text
    .slice(0, offset)
    .replace(/^\uFEFF/, "")
    .split(/\r\n|\r|\n/);
  return { line: lines.length - 1, character: lines.at(-1)?.length ?? 0 };
}

/** For a text that came from the editor, and so has no BOM. */
export function offsetAt(text: string, { line, character }: Position): number {
  return text.split(/(?<=\n|\r(?!\n))/, line).join("").length + character;
}
