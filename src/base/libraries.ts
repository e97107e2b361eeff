import { once } from "./grouping";

/**
 * Libraries that many runs never need, each loaded when it is first asked for. They use `require` because notes are
 * read synchronously. `scripts/build.mjs` gives each one a file of its own, so that start-up does not even read it.
 */
export const libraries = {
  chrono: once((): typeof import("chrono-node/en") => require("chrono-node/en")),
  grayMatter: once((): typeof import("gray-matter") => require("gray-matter")),
  iconv: once((): typeof import("iconv-lite") => require("iconv-lite")),
  jschardet: once((): typeof import("jschardet") => require("jschardet")),
  jsYaml: once((): typeof import("js-yaml") => require("js-yaml")),
  markdownIt: once((): typeof import("markdown-it").default => require("markdown-it")),
  moment: once((): typeof import("moment") => require("moment")),
  momentWithLocales: once((): typeof import("moment") => require("moment/min/moment-with-locales")),
  yaml: once((): typeof import("yaml") => require("yaml")),
};
