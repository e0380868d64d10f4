import { median, type Row } from '../measure.ts';
import { inProject } from '../project.ts';
import { requireEveryCommand } from './coverage.ts';
import { timeEndings, timeGoalCommands } from './goal-commands.ts';
import { timeHooks } from './hooks.ts';
import { fill, type Size } from './inputs.ts';
import { timeEndingMethods, timeMethods } from './methods.ts';
import { timePlugins } from './plugins.ts';
import { confine, endHelpers } from './processes.ts';
import { timeRunCommands } from './run-commands.ts';
import { timeSetupCommands } from './setup-commands.ts';
import { type Part, type Samples, Timer } from './timer.ts';
import { timeMcp } from './tools.ts';

/** The endings come last, since the goal with the long history goes with them. */
const PARTS: Record<string, Part[]> = {
  hooks: [timeHooks],
  goal: [timeGoalCommands],
  methods: [timeMethods, timeMcp],
  plugins: [timePlugins],
  setup: [timeSetupCommands],
  runs: [timeRunCommands],
  endings: [timeEndings, timeEndingMethods],
};

export interface InterfaceOptions {
  /** A git repository, whose clone is the large project. */
  repository?: string;
  /** By default, all. */
  part?: string[];
  rounds?: string;
}

function timeParts(parts: Part[], size: Size, rounds: number): Promise<Samples> {
  return inProject(0, async (project) => {
    const timer = new Timer(project);
    confine(project);
    try {
      await fill(project, size);
      for (const part of parts) for (let round = 0; round < rounds; round++) await part(timer, round);
    } finally {
      await endHelpers(project);
    }
    return timer.samples;
  });
}

/** Every command, hook, method, tool and plugin handler, in a usual project and in a large one. Slowest first. */
export async function benchInterfaces({ repository, part: names, rounds = '3' }: InterfaceOptions): Promise<Row[]> {
  const unknown = names?.find((name) => !PARTS[name]);
  if (unknown) throw new Error(`There is no part "${unknown}". Choose from ${Object.keys(PARTS).join(', ')}.`);
  const parts = Object.entries(PARTS).flatMap(([name, some]) => (names?.includes(name) === false ? [] : some));
  const usual = await timeParts(parts, { scale: 1 }, Number(rounds));
  if (!names) requireEveryCommand([...usual.keys()]);
  const large = await timeParts(parts, { scale: 10, repository }, Number(rounds));
  const rows = [...usual].map(([name, samples]) => ({
    work: `${name}: large, against usual`,
    value: median(large.get(name) ?? []),
    baseline: median(samples),
    unit: 'ms',
  }));
  return rows.toSorted((a, b) => b.value - a.value);
}
