export type ErrorKind = 'bad_input' | 'refused' | 'no_daemon' | 'not_saved';

/** An error meant for a person or a model: its message names the cause and the next step. */
export class GoalError extends Error {
  override readonly name = 'GoalError';
  readonly kind: ErrorKind;

  constructor(kind: ErrorKind, message: string) {
    super(message);
    this.kind = kind;
  }
}

export const badInput = (message: string) => new GoalError('bad_input', message);
export const refused = (message: string) => new GoalError('refused', message);

/** By name, because each lazily loaded bundle has its own copy of the class. */
export const isGoalError = (error: unknown): error is GoalError => (error as Error | undefined)?.name === 'GoalError';

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;
