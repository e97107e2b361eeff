/**
 * `connections/` reads what lies outside the brain: transcripts, git history, other memories, mail and embeddings.
 * Apart from the brain's own repository and project, it reaches only what the user has configured.
 */

import { basename } from "node:path";
import { once } from "../../base/grouping";
import { gitCommits } from "../../git/history";
import type { Correspondence, Enquiry, ListedRepository, Outside } from "../../phases/shared/outside";
import { discoverTranscripts } from "../../transcripts/discover";
import { readConversation } from "../../transcripts/read";
import type { Conversation, Discovery, TranscriptFile } from "../../transcripts/transcript";
import type { OpenBrain } from "../open/open-brain";
import { embeddingsOf } from "./embedding-cache";
import { otherMemories } from "./other-memories";

const COMMITS_READ = 5000;

/** What lies outside the brain, each part fetched at most once per cycle. */
export function outsideOf(open: OpenBrain, signal: AbortSignal = new AbortController().signal): Outside {
  const { root, options, state } = open;
  const folders = options.transcriptFolders ?? [];
  const { connections = {} } = options;
  const { repositories = [], mcpServers = [], embeddings, ci = false } = connections;
  let discovery: Promise<Discovery> | undefined;
  return {
    ...otherMemories(open),
    async transcripts(): Promise<Discovery | undefined> {
      if (folders.length > 0) discovery ??= discoverTranscripts(folders);
      return discovery;
    },
    conversation: (transcript: TranscriptFile): Promise<Conversation> => readConversation(transcript, signal),
    commits: once(() => gitCommits(root, COMMITS_READ)),
    repositories: (): ListedRepository[] =>
      repositories.map((folder) => ({ name: basename(folder), commits: gitCommits(folder, COMMITS_READ) })),
    async correspondence(enquiries: readonly Enquiry[]): Promise<Correspondence> {
      if (ci || mcpServers.length === 0 || enquiries.length === 0) return { items: [], unreachable: [] };
      const { searchServers } = await import("./mail");
      return searchServers(connections, enquiries, signal);
    },
    embed:
      embeddings && ((notes): Promise<Map<string, Float32Array>> => embeddingsOf(notes, embeddings, state, signal)),
    ci,
  };
}
