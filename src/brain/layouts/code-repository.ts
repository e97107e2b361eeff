/** Tells a repository of code from a folder of notes that has a few scripts, by the names in a sample of its folders. */
import { isMarkdown } from "../../base";
import type { Probe } from "../notes/layout";

const MANIFEST =
  /^(?:(?:package|deno|composer)\.json|pyproject\.toml|setup\.(?:py|cfg)|requirements\.txt|Cargo\.toml|go\.(?:mod|work)|pom\.xml|(?:build|settings)\.gradle(?:\.kts)?|build\.(?:sbt|zig)|(?:GNU)?[Mm]akefile|CMakeLists\.txt|meson\.build|configure\.ac|Gemfile|mix\.exs|rebar\.config|pubspec\.yaml|Package\.swift|Project\.toml|DESCRIPTION|deps\.edn|project\.(?:clj|godot)|dune-project|stack\.yaml|flake\.nix|MODULE\.bazel|Chart\.yaml|.+\.(?:sln|slnx|[cf]sproj|cabal|gemspec|nimble|rockspec|xcodeproj))$/;
const CODE = new Set(
  `c h cc cpp cxx hpp cu m mm cs fs vb go rs zig nim d v sv vhd java kt kts scala groovy clj cljs swift dart js jsx mjs
  cjs ts tsx mts vue svelte astro py pyx ipynb rb php pl pm lua r jl ex exs erl hs ml elm gleam lisp el scm rkt sh bash
  zsh fish ps1 bat sql tf nix sol proto gd vim asm s f f90 pas adb cob cr tcl`.split(/\s+/),
);
/** A few of these lie in any folder, but a site or a cluster is made of them. */
const DECLARATIVE = /\.(?:ya?ml|html|s?css|tex|typ)$/;
/** Where a folder of notes keeps the few programs that serve it. */
const HELPERS = /(?:^|\/)(?:_[^/]*|scripts?|bin|tools?|assets|static|public|themes?|templates?|attachments|quartz)\//i;
/** Where a repository keeps the Markdown that comes with its code. */
const DOCS =
  /(?:^|\/)(?:docs?|documentation|website|site|wiki|blog|book|examples?|specs?|adrs?|rfcs?|plans?|backlog|tests?|testdata|fixtures|skills|changelogs?)\//i;
/** What a repository has by convention, such as README.md and CODE_OF_CONDUCT.md. */
const CONVENTIONAL = /^(?:[A-Z][A-Z_-]+|[Rr]eadme|[Cc]hangelog)(?:\.[\w-]+)?\.md$/;
const DAILY = /^\d{4}[-_]?\d\d[-_]?\d\d(?:-daily)?\.md$/;
const NOT_ITS_OWN = /^(?:\.|(?:node_modules|vendor|third_party|dist|build|target|venv)$)/;
const [SAMPLED_FOLDERS, SAMPLED_NAMES] = [150, 200];
/** With this many notes and no code so far, the rest is not looked at. */
const PLAINLY_NOTES = 150;

export function isCodeRepository(probe: Probe): boolean {
  const top = probe.list("");
  const hasManifest = top.slice(0, SAMPLED_NAMES).some((name) => MANIFEST.test(name));
  let [code, notes] = [0, 0];
  const folders = [""];
  // Folders are taken in turn from both ends, so that the sample reaches code that lies deep, as Java's does.
  for (let seen = 0; seen < SAMPLED_FOLDERS && folders.length > 0; seen++) {
    const folder = (seen % 2 === 0 ? folders.shift() : folders.pop()) ?? "";
    const [codeWeight, noteWeight] = [HELPERS.test(folder) ? 0.2 : 1, DOCS.test(folder) ? 0.1 : 1];
    for (const name of probe.list(folder).slice(0, SAMPLED_NAMES)) {
      if (NOT_ITS_OWN.test(name)) continue;
      if (isMarkdown(name)) notes += CONVENTIONAL.test(name) ? 0 : noteWeight * (DAILY.test(name) ? 5 : 1);
      else if (!name.includes(".")) folders.push(`${folder}${name}/`);
      else if (isSource(name)) code += codeWeight;
      else if (DECLARATIVE.test(name)) code += codeWeight * 0.1;
    }
    if (notes >= PLAINLY_NOTES && code < 1 && !hasManifest) return false;
  }
  return hasManifest ? 2 * code >= notes || notes < 0.5 : code >= Math.max(2 * notes, 0.5);
}

/** A tool's settings are no source code, even where they are written as a program. */
function isSource(name: string): boolean {
  return CODE.has(name.slice(name.lastIndexOf(".") + 1).toLowerCase()) && !/\.(?:config|min)\.\w+$/.test(name);
}
