import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';

test("the API that the extension declares agrees with Pi's own types", () => {
  const tsc = join(import.meta.dirname, '../../../node_modules/.bin/tsc');
  const { status, stdout } = spawnSync(tsc, ['-p', import.meta.dirname], { encoding: 'utf8' });
  expect([status, stdout]).toEqual([0, '']);
});
