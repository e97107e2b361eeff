/** About 6,000 tokens: small enough that a model reads every sentence. */
export const PIECE_CHARACTERS = 24_000;

/** Cuts a long text between paragraphs, else between lines, else anywhere. Nothing is left off. */
export function piecesOf(text: string): string[] {
  const pieces: string[] = [];
  for (let from = 0; from < text.length; ) {
    const window = text.slice(from, from + PIECE_CHARACTERS);
    const breaks = [
      window.lastIndexOf("\n\n"),
      window.lastIndexOf("\n"),
      window.lastIndexOf(". ") + 1,
      window.lastIndexOf("。") + 1,
    ];
    const length =
      window.length < PIECE_CHARACTERS
        ? window.length
        : (breaks.find((at) => at > PIECE_CHARACTERS / 2) ?? window.replace(/[\ud800-\udbff]$/, "").length);
    pieces.push(window.slice(0, length));
    from += length;
  }
  return pieces;
}
