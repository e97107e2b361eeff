/**
 * `meaning/` turns texts into vectors that lie close together where the texts mean the same. There are two embedders:
 * a server that the user names (`endpoint.ts`), and a small model on this machine (`local-embedder.ts`).
 */

export interface Embedder {
  /** Two embedders of one name give the same vectors. */
  readonly name: string;
  /** A vector of length 1 for each text, or of zeros for a text that the model cannot read. */
  embed(texts: readonly string[], signal?: AbortSignal): Promise<Float32Array[]>;
}

export function unitVector(values: ArrayLike<number>): Float32Array {
  const vector = Float32Array.from(values);
  const length = Math.hypot(...vector) || 1;
  return vector.map((value) => value / length);
}
