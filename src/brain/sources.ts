/** How a transcript is named wherever it is cited. Accepted notes hold this spelling, so it never changes. */
export function transcriptName({ id, date }: { readonly id: string; readonly date: string }): string {
  return `Session transcript ${id} ${date}`;
}

/** The reverse of `transcriptName`. The date may have been left off. Nothing for the name of any other source. */
export function parseTranscriptName(name: string): { id: string; date: string } | undefined {
  const [, id, date = ""] = /^Session transcript (\S+)(?: (.*))?/.exec(name) ?? [];
  return id === undefined ? undefined : { id, date };
}
