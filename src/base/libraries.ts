/**
 * Libraries that many runs never need, each loaded when it is first asked for. They use `require` because notes are
 * read synchronously. `scripts/build.mjs` gives each one a file of its own, so that start-up does not even read it.
 */
export const libraries = {
  chrono: (): typeof import("chrono-node/en") => require("chrono-node/en"),
  grayMatter: (): typeof import("gray-matter") => require("gray-matter"),
  iconv: (): typeof import("iconv-lite") => require("iconv-lite"),
  jschardet: (): typeof import("jschardet") => require("jschardet"),
  jsYaml: (): typeof import("js-yaml") => require("js-yaml"),
  markdownIt: (): typeof import("markdown-it").default => require("markdown-it"),
  moment: (): typeof import("moment") => require("moment"),
  momentWithLocales: (): typeof import("moment") => require("moment/min/moment-with-locales"),
  yaml: (): typeof import("yaml") => require("yaml"),
};
