export type ErrorKind = 'bad_input' | 'refused' | 'no_daemon' | 'not_saved';

/** What would lift a refusal, for a caller that words the next step itself or can ask the user. */
export interface Remedy {
  needs: 'allow' | 'replace' | 'new_goal';
  /** The message without its next step. */
  cause: string;
}

/** An error meant for a person or a model: its message names the cause and the next step. */
export class GoalError extends Error {
  override readonly name = 'GoalError';
  readonly kind: ErrorKind;
  readonly remedy?: Remedy;
  /** The move that the goal's status did not allow. Only the process that refused it has this, and logs it. */
  transition?: { move: string; status: string };

  constructor(kind: ErrorKind, message: string, remedy?: Remedy) {
    super(message);
    this.kind = kind;
    this.remedy = remedy;
  }
}

export const badInput = (message: string) => new GoalError('bad_input', message);
export const refused = (message: string) => new GoalError('refused', message);
export const refusedFor = (needs: Remedy['needs'], cause: string, nextStep: string) =>
  new GoalError('refused', `${cause} ${nextStep}`, { needs, cause });

/** By name, because each lazily loaded bundle has its own copy of the class. */
export const isGoalError = (error: unknown): error is GoalError => (error as Error | undefined)?.name === 'GoalError';

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;
