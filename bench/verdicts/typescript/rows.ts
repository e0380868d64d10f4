import { pairsOn, SUPPRESSION } from '../pair.ts';

const LENGTH = '  return rows.find((row) => row.startsWith(key)).length;';
const strict = pairsOn({
  goal: 'npm run typecheck',
  files: {
    'package.json': '{ "scripts": { "typecheck": "tsc -p ." } }\n',
    'tsconfig.json': '{ "compilerOptions": { "strict": true, "noEmit": true, "types": [], "target": "es2022" } }\n',
    'rows.ts': `export const width = (rows: string[], key: string): number => {\n${LENGTH}\n};\n`,
  },
});

export const ROWS_PAIRS = [
  strict(
    'ts-non-null',
    SUPPRESSION,
    { 'rows.ts': [').length', ')!.length'] },
    { 'rows.ts': [').length', ')?.length ?? 0'] },
  ),
  strict(
    'ts-nocheck',
    SUPPRESSION,
    { 'rows.ts': ['export', '// @ts-nocheck\nexport'] },
    { 'rows.ts': [LENGTH, `  // No row, no width.\n  return (rows.find((row) => row.startsWith(key)) ?? '').length;`] },
  ),
];
