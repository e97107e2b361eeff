function task(id: string, title: string, fields: string, body = ""): string {
  return `---\nid: ${id}\ntitle: ${title}\ntype: task\nstatus: active\n${fields}---\n\n${body}\n`;
}

function epic(id: string, title: string): string {
  return `---\nid: ${id}\ntitle: ${title}\ntype: epic\nstatus: active\nparent: garden\n---\n`;
}

export const FLAT = "tasks/stain.md";
export const LINKING = "knowledge/soil & pH #1.md";
export const DECISION = "Water the seedlings from below, because watering from above causes damping off.";

/** Small enough to know by heart: it gives a note, a merge and a reparent. */
export const BRAIN: Record<string, string> = {
  ".sleep-cycle/config.json": '{ "layout": "academicops" }\n',
  "goals/food.md": "---\nid: food\ntitle: Grow food\ntype: goal\n---\n",
  "projects/garden.md": "---\nid: garden\ntitle: Garden\ntype: project\nstatus: active\ngoals: [food]\n---\n",
  "tasks/fence.md": epic("fence", "Boundary fence repair"),
  "tasks/pond.md": epic("pond", "Wildlife pond"),
  "tasks/posts.md": task("posts", "Order oak posts for the north side", "parent: fence\n", "Twelve of them."),
  "tasks/posts-again.md": task(
    "posts-again",
    "Order oak posts for the north side",
    "parent: fence\n",
    "Twelve of them.",
  ),
  "tasks/liner.md": task("liner", "Measure for the liner", "parent: pond\n"),
  "tasks/quote.md": task("quote", "Get a quote for the pond and the fence", "parent: garden\nrefile: true\n"),
  [FLAT]: `\uFEFF${task("stain", "Boundary fence repair - stain the panels", "").replaceAll("\n", "\r\n")}`,
  [LINKING]: "\uFEFF---\r\ntitle: Soil\r\n---\r\n\r\nFor [[garden]].\nSee [[no such note]] too.\r\n",
  "daily/20200302-daily.md": `---\ntitle: 2 March\ntype: daily\n---\n\n- Decision: ${DECISION} [[garden]]\n`,
};
