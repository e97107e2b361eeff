/** Adds one line to a file of instructions for agents. Where it goes is worked out on the file as it is then. */

import * as z from "zod";
import { outlineOf, withInstruction } from "../../markdown";
import { saysTheSame } from "../../search";
import { define, type Effects, notePath } from "./definition";

/** It makes the file if there is none, so that several rules can be accepted in any order. */
export const instruct = define({
  schema: z.object({ op: z.literal("instruct"), path: notePath, text: z.string().regex(/^[^\r\n]+$/) }),
  effects: ({ path }): Effects => ({ writes: [path], creates: null, addsText: true, removes: "nothing" }),
  texts: ({ text }): string[] => [text],
  render({ path, text }, files): void {
    const file = files.open(path);
    const old = file.after ?? "";
    const start = Math.max(files.brain.layout.readHeader(old).bodyStart, Number(old.startsWith("\uFEFF")));
    const body = old.slice(start);
    if (outlineOf(body).some((block) => saysTheSame(body.slice(block.start, block.end), text))) return;
    file.after = old.slice(0, start) + withInstruction(body, text);
  },
});
