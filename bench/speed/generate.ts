/** A seeded brain: half tasks, notes of about 1.5 kB with five links each. */
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { addDays } from "../../src/base/dates";

export const GENERATED_TODAY = "2026-12-25";

const SYLLABLES = "ka lo mi ren tus va pol der in sha gu bre no fi tal ec wo ry zen am".split(" ");
const VOCABULARY = 8000;
const STATUSES = ["ready", "ready", "inbox", "in_progress", "done", "done"];

/** Of each hundred notes: 1 project, 2 epics, 48 tasks, 10 dailies, 10 knowledge notes, and the rest plain notes. */
function kindOf(number: number): [type: string, folder: string] {
  const place = number % 100;
  if (place === 0) return ["project", "projects"];
  if (place <= 50) return [place <= 2 ? "epic" : "task", "tasks"];
  return place <= 60 ? ["daily", "daily"] : place <= 70 ? ["knowledge", "knowledge"] : ["note", "context"];
}

export function generateBrain(root: string, size: number): void {
  let state = 1;
  const random = (below: number): number => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
  // A few words are common and most are rare, as in real text.
  const word = (): string => {
    const rank = Math.floor(VOCABULARY ** (random(10_000) / 10_000));
    return [rank % 20, Math.floor(rank / 20) % 20, Math.floor(rank / 400)].map((digit) => SYLLABLES[digit]).join("");
  };
  const words = (count: number): string => Array.from({ length: count }, word).join(" ");
  const dayOf = (number: number): string =>
    addDays(GENERATED_TODAY, -1 - Math.floor(number / 100) * 10 - (number % 10));
  const nameOf = (number: number): string => {
    const [type] = kindOf(number);
    return type === "daily"
      ? `${dayOf(number).replaceAll("-", "")}-daily`
      : `${type}_${number.toString(16).padStart(8, "0")}`;
  };

  for (const folder of ["projects", "tasks", "daily", "knowledge", "context"])
    mkdirSync(join(root, folder), { recursive: true });
  for (let number = 0; number < size; number++) {
    const [type, folder] = kindOf(number);
    const hundred = number - (number % 100);
    const created = type === "daily" ? dayOf(number) : addDays(GENERATED_TODAY, -random(400));
    const fields = [
      `id: ${nameOf(number)}`,
      `title: ${words(6)}`,
      `type: ${type}`,
      `created: ${created}`,
      `modified: ${created}`,
      `tags: [${word()}, ${word()}]`,
    ];
    if (type === "task") fields.push(`status: ${STATUSES[random(STATUSES.length)]}`, `priority: ${random(5)}`);
    if (type === "epic") fields.push(`parent: ${nameOf(hundred)}`);
    if (type === "task" && random(10) > 0) fields.push(`parent: ${nameOf(hundred + 1 + random(2))}`);
    const link = (): string => `[[${random(100) === 0 ? word() : nameOf(random(size))}]]`;
    const paragraphs = Array.from({ length: 5 }, () => `${words(16)}. See ${link()} ${words(16)}.`);
    if (type === "daily" && random(5) === 0) paragraphs.push(`- Decision: ${words(10)}`);
    writeFileSync(
      join(root, folder, `${nameOf(number)}.md`),
      `---\n${fields.join("\n")}\n---\n\n## ${words(2)}\n\n${paragraphs.join("\n\n")}\n`,
    );
  }
}
