import { readdir, rm, utimes } from 'node:fs/promises';
import { HOUR } from '../../shared/goal/limits.ts';
import { statOf } from '../../shared/project/file-version.ts';

const KEPT = 10;
const KEPT_MS = 30 * 24 * HOUR;

/**
 * Empties the private folders of goals that were left on a branch of a conversation, except for the latest few.
 * A folder's time says when its goal was left. The empty folder stays, so that the goal's id is not given out again.
 */
export async function pruneLeftGoals(
  goalsFolder: string,
  justLeft: string[],
  isInUse: (id: string) => boolean,
  now: number,
) {
  const ids = statOf(goalsFolder) ? await readdir(goalsFolder) : [];
  for (const id of justLeft.filter((each) => ids.includes(each))) {
    await utimes(`${goalsFolder}/${id}`, now / 1000, now / 1000);
  }
  const left = ids
    .filter((id) => !isInUse(id) && statOf(`${goalsFolder}/${id}/baseline`))
    .map((id) => ({ folder: `${goalsFolder}/${id}`, at: statOf(`${goalsFolder}/${id}`)?.mtimeMs ?? now }))
    .sort((a, b) => b.at - a.at);
  for (const { folder } of left.filter(({ at }, index) => index >= KEPT || now - at > KEPT_MS)) {
    for (const name of await readdir(folder)) await rm(`${folder}/${name}`, { recursive: true, force: true });
  }
}
