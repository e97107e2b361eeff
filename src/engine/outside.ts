import { type Commit, gitCommits } from "../git/history";
import type { Outside } from "../phases/outside";
import { discoverTranscripts } from "../transcripts/discover";
import { readConversation } from "../transcripts/read";
import type { Conversation, Discovery, TranscriptFile } from "../transcripts/transcript";
import type { OpenBrain } from "./open-brain";

const COMMITS_READ = 5000;

/** What lies outside the brain, each part fetched at most once per cycle. */
export function outsideOf({ root, options }: OpenBrain, signal: AbortSignal): Outside {
  const folders = options.transcriptFolders ?? [];
  let discovery: Promise<Discovery> | undefined;
  let log: { readonly commits: Commit[] | undefined } | undefined;
  return {
    async transcripts(): Promise<Discovery | undefined> {
      if (folders.length > 0) discovery ??= discoverTranscripts(folders);
      return discovery;
    },
    conversation: (transcript: TranscriptFile): Promise<Conversation> => readConversation(transcript, signal),
    commits(): Commit[] | undefined {
      log ??= { commits: gitCommits(root, COMMITS_READ) };
      return log.commits;
    },
  };
}
