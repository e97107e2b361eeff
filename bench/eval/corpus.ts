// A corpus is a folder with brain/, labels.json and perhaps transcripts/.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { comparable } from "../../src/markdown/quotation";
import { discoverTranscripts } from "../../src/transcripts/discover";
import { readConversation } from "../../src/transcripts/read";

/** `source` is a note's path or a transcript's id. */
const label = z.object({ source: z.string(), passage: z.string().min(1) });
const labelsSchema = z.object({
  facts: z.array(label),
  distractors: z.array(label),
  contradictions: z.array(z.object({ a: label, b: label })).default([]),
  routine: z.array(z.string()).default([]),
});
export type Label = z.infer<typeof label>;

export interface Corpus extends z.infer<typeof labelsSchema> {
  readonly folder: string;
  /** Whether a source holds these words, allowing for white space, quote marks and Unicode form. */
  holds(source: string, words: string): boolean;
}

export async function readCorpus(folder: string): Promise<Corpus> {
  const file = join(folder, "labels.json");
  if (!existsSync(file) || !existsSync(join(folder, "brain")))
    throw new Error(`${folder} is no corpus: it needs labels.json and a folder named brain.`);
  let labels: z.infer<typeof labelsSchema>;
  try {
    labels = labelsSchema.parse(JSON.parse(readFileSync(file, "utf8")));
  } catch (error) {
    throw new Error(`${file} is not valid: ${error instanceof z.ZodError ? z.prettifyError(error) : error}`);
  }

  const said = new Map<string, string[]>();
  for (const transcript of (await discoverTranscripts([join(folder, "transcripts")])).transcripts) {
    const { turns } = await readConversation(transcript);
    said.set(
      transcript.id,
      turns.map(({ text }) => text),
    );
  }
  const holds = (source: string, words: string): boolean => {
    const note = join(folder, "brain", source);
    const texts = said.get(source) ?? (source.endsWith(".md") && existsSync(note) ? [readFileSync(note, "utf8")] : []);
    return words.trim() !== "" && texts.some((text) => comparable(text).includes(comparable(words)));
  };
  const lost = labels.facts.findIndex(({ source, passage }) => !holds(source, passage));
  if (lost >= 0) throw new Error(`${file}: fact ${lost + 1} is not in ${labels.facts[lost]?.source}.`);
  return { ...labels, folder, holds };
}
