import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { takeTurn } from '../../client/agents/take-turn.ts';
import type { Spending, TurnRequest } from '../../client/agents/turn.ts';
import type { Host } from '../../shared/goal/schema.ts';
import { type ScratchOptions, scratchProject, writeFiles } from './scratch.ts';

/** Codex is asked for the hashes of its hooks before each start. */
const HOOKS = [
  { key: 'ours', source: 'sessionFlags', currentHash: 'our-hash' },
  { key: 'theirs', source: 'project', currentHash: 'their-hash' },
];
const ANSWERS = { initialize: {}, 'config/read': {}, 'hooks/list': { data: [{ hooks: HOOKS }] } };
const asLines = (values: unknown[]) => values.map((value) => `${JSON.stringify(value)}\n`).join('');

/** A project whose PATH has, under a host's name, a script that prints the given events and then runs a shell line. */
export function fakeHost(host: Host, options: ScratchOptions = {}) {
  const project = scratchProject(options);
  const { root, home, base, env } = project;
  env.PATH = `${home}/bin:/usr/bin:/bin`;
  const spare = `${base}/spare`;
  const stop = new AbortController();

  function script(events: unknown[], afterwards = ''): void {
    writeFiles(home, {
      answers: asLines(Object.entries(ANSWERS).map(([id, result]) => ({ id, result }))),
      events: asLines(events),
      [`bin/${host}`]: `#!/bin/sh
case "$*" in *app-server) cat ~/answers; exec cat >/dev/null;; esac
printf '%s\\n' "$@" > ~/args; env > ~/env; cat ~/events
${afterwards}
`,
    });
  }

  async function turn(more: Partial<TurnRequest> = {}) {
    const told: { session?: string; spent?: Spending; activities: string[] } = { activities: [] };
    const usedBefore = { tokens: 0, costUsd: null };
    const request = { folder: root, spare, title: 'A title', prompt: 'Work', isConfined: true, usedBefore, env };
    const end = await takeTurn(
      host,
      { ...request, mark: randomUUID(), ...more },
      {
        signal: stop.signal,
        onSession: (id) => (told.session = id),
        onActivity: ({ kind, text }) => told.activities.push(`${kind} ${text}`),
        onSpending: (spent) => (told.spent = spent),
        isWaitingForGoald: () => false,
      },
    );
    return { end, ...told };
  }

  return {
    ...project,
    spare,
    stop,
    script,
    turn,
    inHome: (name: string) => fs.readFileSync(`${home}/${name}`, 'utf8'),
  };
}
