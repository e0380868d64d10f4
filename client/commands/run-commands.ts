import { type Command, type Flag, from } from './command.ts';
import { allow, passing, replace, terms } from './goal-commands.ts';

const limits: Record<string, Flag> = {
  until: { value: '07:00', help: 'stop at this time of day; `runs resume` carries on' },
  'max-cost': { value: 'USD', help: 'stop once these runs together have cost this much' },
};
const detach: Flag = { help: 'return at once, and leave the runs at work' };

const managing = () => import('./runs/manage.ts');

const commands: Command[] = [
  {
    name: 'run',
    args: '[STATEMENT|PATH...]',
    summary: 'Start an agent on a goal, or on each ticket, in a worktree of its own',
    flags: {
      ...terms,
      host: {
        value: 'HOST',
        help: 'claude, codex, gemini, pi, opencode or copilot; by default the first that is installed',
      },
      agent: { value: 'CMD', help: 'any other agent: it gets the prompt on stdin, again with each hold' },
      model: { value: 'MODEL', help: "the host's model" },
      jobs: { value: 'N', help: 'how many runs work at once; by default 1' },
      base: { value: 'REV', help: 'the commit to start from; by default HEAD' },
      after: { value: 'RUN', help: "start from this run's branch, once it is proven or ready" },
      'in-order': { help: 'each ticket starts from the branch of the one before' },
      here: { help: 'work in this checkout, with no worktree' },
      ...limits,
      unconfined: { help: "work without the host's sandbox" },
      pr: { help: 'push the branch, and open a pull request with gh' },
      detach,
      ...passing,
      replace,
      allow,
    },
    keepsWords: true,
    load: from(() => import('./runs/start.ts'), 'start'),
  },
  {
    name: 'runs log',
    args: 'RUN',
    summary: 'Show what happened in a run',
    flags: { follow: { short: 'f', help: 'keep printing until the run is over' } },
    load: from(() => import('./runs/log.ts'), 'log'),
  },
  { name: 'runs stop', args: 'RUN', summary: 'Stop a run, and commit its work so far', load: from(managing, 'stop') },
  {
    name: 'runs resume',
    args: '[RUN]',
    summary: 'Carry on with one run, or with all that were stopped or failed',
    flags: { ...limits, detach },
    load: from(() => import('./runs/resume.ts'), 'resume'),
  },
  {
    name: 'runs merge',
    args: 'RUN',
    summary: 'Merge a proven run into your branch, if the checks pass on the result',
    flags: { 'send-back': { help: 'if that fails, have its agent mend it, without asking' }, detach },
    load: from(() => import('./runs/merge.ts'), 'merge'),
  },
  {
    name: 'runs remove',
    args: 'RUN',
    summary: "Remove a run's worktree, and its branch if that is merged",
    load: from(managing, 'remove'),
  },
  // Last, since its name is the start of the others'.
  {
    name: 'runs',
    summary: 'List the runs, with the next command for each',
    flags: { watch: { help: 'keep it up to date' }, all: { help: 'also those that are merged or removed' } },
    load: from(() => import('./runs/list.ts'), 'list'),
  },
];

export const runCommands = commands.map((command) => ({ ...command, terminalOnly: true }));
