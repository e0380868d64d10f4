// Usage: npm run bench [-- hooks|stops|daemon|scale|reports|interfaces|runs ...]
//        npm run bench -- interfaces [--repository PATH] [--part NAME]... [--rounds N]
//        npm run bench -- verdicts [START_OF_A_NAME ...]
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { benchDaemon } from './daemon.ts';
import { benchHooks } from './hooks.ts';
import { benchInterfaces } from './interfaces/interfaces.ts';
import type { Row } from './measure.ts';
import { benchReports } from './reports.ts';
import { benchRuns } from './runs/runs.ts';
import { benchScale } from './scale.ts';
import { benchStops } from './stops.ts';
import { benchVerdicts } from './verdicts/verdicts.ts';

const { values: flags, positionals: words } = parseArgs({
  options: { repository: { type: 'string' }, part: { type: 'string', multiple: true }, rounds: { type: 'string' } },
  allowPositionals: true,
});

const SECTIONS: Record<string, () => Promise<Row[]>> = {
  hooks: benchHooks,
  stops: benchStops,
  daemon: benchDaemon,
  scale: benchScale,
  reports: benchReports,
  interfaces: () => benchInterfaces(flags),
  runs: benchRuns,
};

const round = (value: number) => Number(value.toPrecision(value >= 1_000 ? 4 : 3));

function line({ work, value, baseline, unit, limit, atLeast }: Row): string {
  const ratio = value / baseline;
  const isMet = limit !== undefined && (atLeast ? ratio >= limit : ratio <= limit);
  const target = limit === undefined ? '' : `${atLeast ? '≥' : '≤'} ${limit}: ${isMet ? 'met' : 'MISSED'}`;
  return `| ${work} | ${round(value)} ${unit} | ${round(baseline)} ${unit} | ${round(ratio)} | ${target} |`;
}

async function printTimings(names: string[]): Promise<void> {
  console.log(`Node ${process.versions.node}, ${process.platform}, ${cpus().length} × ${cpus()[0]?.model}`);
  console.log('Unless a row names another, its baseline is `node -e 0`.');
  for (const name of names.length > 0 ? names : Object.keys(SECTIONS)) {
    const section = SECTIONS[name];
    if (!section) throw new Error(`There is no section "${name}". Choose from ${Object.keys(SECTIONS).join(', ')}.`);
    console.log(
      [
        `\n| ${name} | Measured | Baseline | Ratio | Target |`,
        '|---|---|---|---|---|',
        ...(await section()).map(line),
      ].join('\n'),
    );
  }
}

if (words[0] === 'verdicts') process.exitCode = (await benchVerdicts(words.slice(1))) ? 0 : 1;
else await printTimings(words);
