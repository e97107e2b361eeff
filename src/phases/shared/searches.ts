/** The searches and recalls that knowledge did not answer. They stay on this machine, and steer what is read first. */
import * as z from "zod";

export const SEARCHES_PAGE = "searches";
export const LONGEST_QUERY = 200;

export const searchSchema = z.object({
  query: z.string(),
  day: z.string(),
  /** The episodes and transcripts in which a recall found its best passages. */
  sources: z.array(z.string()).optional(),
});
export type Search = z.infer<typeof searchSchema>;
