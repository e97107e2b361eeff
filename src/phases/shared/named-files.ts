/** The files of a project that a statement speaks of as being there. */

/** A sentence about the past is as true after its date as before. */
export const PAST = /\b(?:was|were|had|did|used to|ran|lasted)\b/i;
const FILE = /(?<![\w/.~:-])(?:\.?[\w-][\w.-]*\/)+[\w.-]+\.[a-z]\w{0,7}\b|(?<=`)[\w-][\w.-]*\.[a-z]\w{0,7}(?=`)/gi;

export function filesNamedIn(statement: string): string[] {
  return PAST.test(statement) ? [] : (statement.match(FILE) ?? []);
}
