import { readItems } from "../input/records";
import { chatgpt } from "./chatgpt";
import { claudeAi } from "./claude-ai";
import type { ExportFormat } from "./format";
import { opencodeExport } from "./opencode";

export const exportFormats: readonly ExportFormat[] = [chatgpt, claudeAi, opencodeExport];
export const EXPORT_FIELDS: ReadonlySet<string> = new Set(exportFormats.flatMap(({ fields }) => [...fields]));

/** Whether a file that starts like this is a list of conversations, or one of them alone. */
export async function opensExport(head: string): Promise<boolean> {
  let isExport: boolean | undefined;
  if (/^\s*(?:\[\s*)?\{/.test(head) && /"(?:mapping|chat_messages|info)"/.test(head))
    await readItems([head], EXPORT_FIELDS, (item) => {
      isExport ??= exportFormats.some(({ recognise }) => recognise(item));
    });
  return isExport === true;
}
