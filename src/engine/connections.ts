/** What the user has opened to the task phases. Only ever from their own settings, flags or environment. */
export interface Connections {
  /** Repositories whose commits may show that a task is done. */
  readonly repositories?: readonly string[];
}
