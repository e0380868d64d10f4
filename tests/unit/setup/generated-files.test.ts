import { expect, test } from 'vitest';
import { pluginFiles } from '../../../client/setup/claude-plugin.ts';
import { TEMPLATES } from '../../../client/setup/units.ts';
import manifest from '../../../package.json' with { type: 'json' };

const units = Object.entries(TEMPLATES).map(([name, content]) => [`systemd/${name}`, content]);

// To write them anew: npx vitest run tests/unit/setup --update
test.each([...Object.entries(pluginFiles(manifest)), ...units])('%s is what the source generates', (path, content) =>
  expect(content).toMatchFileSnapshot(`../../../${path}`),
);
