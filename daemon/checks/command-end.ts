/** A command that failed and one that never gave an answer are different facts. */
export type CommandEnd =
  | { kind: 'exited'; code: number }
  /** `shellCode`: the exit code of a shell that could not start a program. */
  | { kind: 'no_answer'; why: string; missingProgram?: string; shellCode?: number };
