/** Estimates tokens without a tokenizer, erring high. A Chinese character costs about as much as an English word. */
export function estimateTokens(text: string): number {
  let hundredths = 0;
  for (let index = 0; index < text.length; index++) hundredths += costOf(text.charCodeAt(index));
  return Math.ceil(hundredths / 100);
}

/** In hundredths of a token. Spaces and lower-case letters are cheapest, and scripts beyond U+0800 dearest. */
function costOf(unit: number): number {
  if (unit === 0x20 || (unit >= 0x61 && unit <= 0x7a)) return 27;
  if (unit < 0x800) return 70;
  return 130;
}
