import type { EmbeddingsEndpoint } from "../../model/meaning/endpoint";

/** An MCP server on standard input and output. It is started with no shell. */
export interface McpServer {
  readonly command: string;
  readonly args?: readonly string[];
  /** Besides these it gets only PATH, HOME and the like, and so none of the user's keys. */
  readonly env?: Readonly<Record<string, string>>;
}

/** What the user has opened to the phases. Only ever from their own settings, flags or environment. */
export interface Connections {
  /** Repositories whose commits may show that a task is done, or that a memory's file is gone. */
  readonly repositories?: readonly string[];
  /** A second root: the folder of a memory store's global files, such as `~/.ijfw/memory`. It is read and written. */
  readonly globalStore?: string;
  /** Claude Code's memory folder for the same project. It is only read. */
  readonly mirror?: string;
  readonly embeddings?: EmbeddingsEndpoint;
  /** Servers for mail and calendar. Each must offer one of the two tools, and no other tool is called. */
  readonly mcpServers?: readonly McpServer[];
  /** By default `messages_search`. */
  readonly mailTool?: string;
  /** By default `calendar_list_events`. */
  readonly calendarTool?: string;
  /** How long a server may take to start or to answer. By default 20. */
  readonly mcpSeconds?: number;
  /** On CI no server is started, and old tasks are only flagged. */
  readonly ci?: boolean;
}
