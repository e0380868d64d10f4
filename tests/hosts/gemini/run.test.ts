import fs from 'node:fs';
import { running } from '../support/running.ts';
import { hostProgram } from '../support/world.ts';
import { gemini } from './driver.ts';

running(gemini, {
  command: [process.execPath, hostProgram('gemini')],
  hasSandbox: true,
  flags: ['--model', 'gemini-2.5-pro'],
  // Gemini CLI would sit out so short a limit by itself.
  configure({ home }) {
    const file = `${home}/.gemini/settings.json`;
    const settings = JSON.parse(fs.readFileSync(file, 'utf8'));
    fs.writeFileSync(file, JSON.stringify({ ...settings, general: { ...settings.general, maxAttempts: 1 } }));
  },
  usageLimit: () => ({ status: 429, message: 'This model is exhausted. Your quota will reset after 2s.' }),
});
