/** The one file that is not Markdown and may be written, and the only texts that it may be given. */

export const WORKFLOW_PATH = ".github/workflows/sleep-cycle.yml";

/** Nothing in it means anything to YAML, to a shell or to an Actions expression, and it holds no password. */
const SOURCE = /^(https:\/\/[\w.-]+(?::\d+)?\/[\w./~-]+)(?:#(\w[\w./-]*))?$/;

/** A server gives a commit only by its whole hash, so a shortened one is looked for in the whole history. */
const SHORT_HASH = /^[\da-f]{4,39}$/i;
const FETCH_ONE = ['git fetch --quiet --depth 1 "$SOURCE_URL" "$SOURCE_REF"', "git checkout --quiet FETCH_HEAD"];
const FETCH_ALL = [
  'git remote add origin "$SOURCE_URL"',
  "git fetch --quiet --tags origin",
  'git checkout --quiet "$SOURCE_REF" --',
];

/** The workflow that installs Sleep Cycle from `https://host/path[#branch, tag or commit]`. Nothing for any other source. */
export function workflowText(source: string): string | undefined {
  const [, url, ref = "HEAD"] = SOURCE.exec(source) ?? [];
  if (!url) return undefined;
  return `# Written by Sleep Cycle. It runs a cycle when one is due, and puts the proposals in a pull request.
name: Sleep Cycle

on:
  schedule:
    - cron: "17 */4 * * *"
  workflow_dispatch:
    inputs:
      focus:
        description: What this cycle should concentrate on
        type: string
      batch_limit:
        description: The most changes that graph maintenance proposes
        type: string

permissions: {}

concurrency:
  group: sleep-cycle
  cancel-in-progress: false

jobs:
  cycle:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: write
      pull-requests: write
    env:
      SLEEP_CYCLE_TRUST: \${{ vars.SLEEP_CYCLE_TRUST }}
      SLEEP_CYCLE_AUTO: \${{ vars.SLEEP_CYCLE_AUTO }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/setup-node@v5
        with:
          node-version: 22

      # Before the checkout, so that the build never sees a token.
      - name: Install Sleep Cycle
        env:
          SOURCE_URL: "${url}"
          SOURCE_REF: "${ref}"
        run: |
          git init --quiet "$RUNNER_TEMP/sleep-cycle"
          cd "$RUNNER_TEMP/sleep-cycle"
          ${(SHORT_HASH.test(ref) ? FETCH_ALL : FETCH_ONE).join("\n          ")}
          npm ci --ignore-scripts
          npm run build

      - uses: actions/checkout@v5
        id: checkout
        with:
          ref: \${{ github.ref }}
          fetch-depth: 0

      - name: Run a cycle
        env:
          ANTHROPIC_API_KEY: \${{ secrets.ANTHROPIC_API_KEY }}
          GITHUB_TOKEN: \${{ github.token }}
          FOCUS: \${{ inputs.focus }}
          BATCH_LIMIT: \${{ inputs.batch_limit }}
        run: |
          args=(run)
          if [ "$GITHUB_EVENT_NAME" = schedule ]; then args+=(--if-due); fi
          if [ -n "$FOCUS" ]; then args+=("--focus=$FOCUS"); fi
          if [ -n "$BATCH_LIMIT" ]; then args+=("--set=maintainChanges=$BATCH_LIMIT"); fi
          if [ -n "$SLEEP_CYCLE_AUTO" ]; then args+=(--commit --pull --push); fi
          node "$RUNNER_TEMP/sleep-cycle/dist/cli.js" "\${args[@]}" | sed 's/^/    /' >> "$GITHUB_STEP_SUMMARY"

      # Also after a failed phase: what the others found has been paid for.
      - name: Open or update the pull request
        if: \${{ !cancelled() && steps.checkout.outcome == 'success' }}
        env:
          GITHUB_TOKEN: \${{ github.token }}
        run: |
          node "$RUNNER_TEMP/sleep-cycle/dist/cli.js" pr | sed 's/^/    /' >> "$GITHUB_STEP_SUMMARY"
`;
}

/** Where a text installs from, if it is the template to the letter. */
export function workflowSource(text: string): string | undefined {
  const [, url, ref] = /SOURCE_URL: "(.*)"\s+SOURCE_REF: "(.*)"/.exec(text) ?? [];
  const source = ref === "HEAD" ? `${url}` : `${url}#${ref}`;
  return workflowText(source) === text.replaceAll("\r\n", "\n") ? source : undefined;
}

/** The address is the one thing that varies, and code from it will run, so the title always shows it. */
export function workflowTitle(source: string): string {
  return `Install the GitHub workflow, which runs Sleep Cycle from ${source}`;
}
