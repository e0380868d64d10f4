import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { time } from '../measure.ts';
import { type Project, program } from '../project.ts';

/** The times in milliseconds, by the name of what was timed. */
export type Samples = Map<string, number[]>;

interface CommandOptions {
  /** The exit codes that show that it did its work. By default only 0. */
  exits?: number[];
  /** What tells this use of the command from another. */
  label?: string;
  onStderr?(text: string): void;
}

/** Some interfaces, timed once each in an order in which each is allowed. It leaves an active goal, as it found one. */
export type Part = (timer: Timer, round: number) => Promise<void>;

export class Timer {
  readonly project: Project;
  readonly samples: Samples = new Map();

  constructor(project: Project) {
    this.project = project;
  }

  add(name: string, ms: number): void {
    this.samples.set(name, [...(this.samples.get(name) ?? []), ms]);
  }

  async record<Value>(name: string, work: () => Value): Promise<Awaited<Value>> {
    let value: unknown;
    this.add(name, await time(async () => (value = await work())));
    return value as Awaited<Value>;
  }

  start(words: string[]) {
    const { root: cwd, env } = this.project;
    return spawn(process.execPath, [program('goalctl'), ...words], { cwd, env });
  }

  /** Times `goalctl LINE ARGS` to its end. */
  async command(line: string, args: string[] = [], { exits = [0], label, onStderr }: CommandOptions = {}) {
    let said = '';
    const [code] = await this.record(`goalctl ${line}${label ? `, ${label}` : ''}`, () => {
      const child = this.start([...line.split(' '), ...args]);
      for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (said += text));
      child.stderr.on('data', (text) => onStderr?.(String(text)));
      child.stdin.end();
      return once(child, 'close');
    });
    if (!exits.includes(code)) throw new Error(`goalctl ${line} exited with ${code}:\n${said.slice(-2_000)}`);
  }

  /** Times a command that never ends, to its first output. */
  async firstOutput(line: string): Promise<void> {
    const child = await this.record(`goalctl ${line}, to its first output`, async () => {
      const started = this.start(line.split(' '));
      await once(started.stdout, 'readable');
      if (!started.stdout.read()) throw new Error(`goalctl ${line} printed nothing.`);
      return started;
    });
    child.kill();
    await once(child, 'exit');
  }

  method(name: string, params: object = {}) {
    return this.record(name, () => this.project.rpc(name, params));
  }
}
