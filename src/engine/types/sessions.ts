/** What the agents keep for a brain, as the person sees it before they agree to its being read. */
export interface SessionSurvey {
  /** The project's folder. Absent for a brain that is about no one project. */
  readonly workspace: string | undefined;
  readonly agents: readonly AgentSessions[];
  /** Where the sessions ran that are left out as another project's. */
  readonly otherFolders: readonly OtherFolder[];
  /** In a project, where Claude Code keeps its memory of it, or would. */
  readonly memoryFolder: string | undefined;
}

export interface AgentSessions {
  readonly label: string;
  readonly folders: readonly string[];
  /** How many would be read, how many the person has excluded, and how many ran in other folders. */
  readonly sessions: number;
  readonly excluded: number;
  readonly elsewhere: number;
  /** How many were left out because a program or another agent ran them, and no person spoke in them. */
  readonly byPrograms: number;
}

export interface OtherFolder {
  readonly folder: string;
  readonly sessions: number;
  /** It has the name of the project's folder. */
  readonly isNamesake: boolean;
  /** It is not on this machine, as after a move. */
  readonly isGone: boolean;
}
