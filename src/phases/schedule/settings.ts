import * as z from "zod";
import { count } from "../setting";

export const scheduleSettings = {
  minHours: z
    .number()
    .min(0)
    .default(24)
    .describe("Hours after the last successful cycle before a scheduled one is due. Zero turns this gate off."),
  minSessions: count(
    5,
    "New transcripts, or new episodes where no transcripts are configured, that a scheduled cycle needs. Zero turns this gate off.",
  ),
};
