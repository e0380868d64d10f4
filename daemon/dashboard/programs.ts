import { type ErrorKind, GoalError } from '../../shared/errors.ts';
import { runProcess } from '../../shared/process.ts';
import { programFile } from '../../shared/processes/programs.ts';
import { withoutHost } from '../../shared/project/environment.ts';
import type { Env } from '../../shared/project/paths.ts';
import type { RelayedCall } from '../../shared/runs/relayed-call.ts';
import { clip, oneLine } from '../../shared/text.ts';
import type { Runtime } from '../runtime/runtime.ts';

/** Runs goald's own programs for the page, where the logic is the client's: a receipt, a merge, a call to a run. */
export class Programs {
  readonly #runtime: Runtime;
  /** That of the terminal which last asked for the link. A restart loses it. */
  terminalEnv: Env | undefined;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  goalctl<Answer>(command: string[], argument: string): Promise<Answer> {
    return this.#run('goalctl', [...command, '--json', '--', argument]);
  }

  relay<Answer>(call: RelayedCall): Promise<Answer> {
    return this.#run('goald-relay', [], JSON.stringify(call));
  }

  /** Each prints its answer as JSON, or `{error}`. A merge goes on even if the daemon ends. */
  async #run<Answer>(program: string, args: string[], input?: string): Promise<Answer> {
    const { paths, env } = this.#runtime;
    const [output, complaint]: [Buffer[], Buffer[]] = [[], []];
    await runProcess([process.execPath, programFile(program), ...args], {
      cwd: paths.root,
      env: withoutHost({ ...env, ...this.terminalEnv }),
      input,
      onStdout: (chunk) => output.push(chunk),
      onStderr: (chunk) => complaint.push(chunk),
    });
    if (output.length === 0) throw new Error(`${program} failed: ${clip(oneLine(complaint.join('')), 1_000)}`);
    const answer: Answer & { error?: { kind: ErrorKind; message: string } } = JSON.parse(
      Buffer.concat(output).toString(),
    );
    if (answer?.error) throw new GoalError(answer.error.kind, answer.error.message);
    return answer;
  }
}
