import { Pace } from '../../shared/pace.ts';
import { contentOf } from './changes.ts';
import type { Protected } from './scope/scope.ts';
import type { Snapshot } from './store.ts';

/** Past this much test data, the rest is compared by content id alone. */
const MAX_FIXTURE_BYTES = 64 * 1024 * 1024;

/** The protected files as they are on disk. */
export async function* snapshots(root: string, files: Map<string, Protected>): AsyncGenerator<Snapshot> {
  const pace = new Pace();
  let room = MAX_FIXTURE_BYTES;
  for (const [path, { id, aspects }] of files) {
    const isData = aspects[0] === 'fixture';
    const content = contentOf(root, path, aspects, isData && room <= 0 ? 0 : undefined);
    if (isData) room -= content.bytes?.length ?? 0;
    yield { path, id, aspects, ...content };
    if (pace.due()) await pace.rest();
  }
}
