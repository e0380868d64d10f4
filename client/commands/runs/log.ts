import { setTimeout as delay } from 'node:timers/promises';
import { statOf } from '../../../shared/project/file-version.ts';
import { runLogFile } from '../../../shared/runs/files.ts';
import { readLogLines } from '../../../shared/runs/log-lines.ts';
import { isParked } from '../../../shared/runs/run.ts';
import { logLine } from '../../terminal/runs-view.ts';
import type { Run } from '../command.ts';
import { placeOf, runNamed } from './place.ts';

const POLL_MS = 250;

export const log: Run = async ({ connection, args, flags, io, paint }) => {
  const place = placeOf(connection);
  const { id } = runNamed(place, args[0]);
  const file = runLogFile(place.queue, id);
  let { lines, end } = await readLogLines(file, 0);
  lines = [...(await readLogLines(`${file}.old`, 0)).lines, ...lines];
  if (!flags.follow) return { json: lines, text: lines.map((line) => logLine(line, paint)).join('\n') };
  for (let isOver = false; lines.length > 0 || !isOver; ) {
    for (const line of lines) io?.out(`${flags.json ? JSON.stringify(line) : logLine(line, paint)}\n`);
    isOver = isParked(runNamed(place, id));
    await delay(POLL_MS);
    ({ lines, end } = await readLogLines(file, (statOf(file)?.size ?? 0) < end ? 0 : end));
  }
  return { text: '', json: undefined };
};
