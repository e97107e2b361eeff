/** An answer that finds nothing, for a loopback or a scripted request: every list in its schema is empty. */
export function emptyAnswer(request) {
  const described = /\{"type":"object".*\}/s.exec(request.system)?.[0];
  return emptyOf(request.schema ?? request.body.output_config?.format?.schema ?? JSON.parse(described));
}

function emptyOf(schema) {
  if (schema.enum) return schema.enum[0];
  if (schema.anyOf) return emptyOf(schema.anyOf.at(-1));
  const type = [schema.type].flat().at(-1);
  if (type !== "object") return { array: [], string: "", boolean: false, number: 0, integer: 0, null: null }[type];
  return Object.fromEntries(Object.entries(schema.properties).map(([key, value]) => [key, emptyOf(value)]));
}

/** The pairs that `reconcile` asks about, each with the lines of its two statements. */
export function rivalsIn({ prompt }): { pair: string; text: string }[] {
  return Array.from(prompt.matchAll(/<statement>\n(.*?)\n<\/statement>/gs)).flatMap(([, lines]) => {
    const [first, ...rivals] = lines.split("\n");
    return rivals.map((line) => ({ pair: line.split(" ")[0], text: `${first}\n${line}` }));
  });
}

/** A reply to QA: every claim is sound, unless `faultIn` gives a fault for its lines. */
export function qaReply(request, faultIn = (_lines: string): object | undefined => undefined) {
  const cases = [...request.prompt.matchAll(/^(\d+)\. (.*(?:\n(?!\d+\. |<).*)*)/gm)].map(([, number, lines]) => ({
    claim: Number(number),
    fault: faultIn(lines),
  }));
  const faults = cases.flatMap(({ claim, fault }) =>
    fault ? { claim, reason: "Judged by the script.", ...fault } : [],
  );
  return { answer: { faults, sound: cases.flatMap(({ claim, fault }) => (fault ? [] : claim)) } };
}
