import { exec } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { judge } from '../../../daemon/checks/judge.ts';
import { readReports } from '../../../shared/reports/read.ts';
import { CHECKOUT } from '../runner.ts';

const CONDA = `${CHECKOUT}.cache/conda`;
export const PACKAGES = `${import.meta.dirname}/tools/node_modules`;

const ENVIRONMENT = {
  PATH: [
    `${CHECKOUT}.cache/venv/bin`,
    `${CONDA}/bin`,
    `${CONDA}/lib/dotnet`,
    `${CHECKOUT}.cache/gradle/bin`,
    `${PACKAGES}/@oven/bun-linux-${process.arch === 'arm64' ? 'aarch64' : 'x64'}/bin`,
    `${CHECKOUT}node_modules/.bin`,
    process.env.PATH,
    // Last, since it also has a `node`.
    `${PACKAGES}/.bin`,
  ].join(':'),
  LANG: 'C.UTF-8',
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? `${homedir()}/.rustup`,
  CARGO_NET_OFFLINE: 'true',
  GOCACHE: `${CHECKOUT}.cache/go-build`,
  GOTOOLCHAIN: 'local',
  GOPROXY: 'off',
  MAVEN_REPOSITORY: `${CHECKOUT}.cache/java-repository`,
  // These runs are too short for Java's second compiler to pay.
  JAVA_TOOL_OPTIONS: '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC',
  DOTNET_ROOT: `${CONDA}/lib/dotnet`,
  DOTNET_CLI_TELEMETRY_OPTOUT: '1',
  DOTNET_NOLOGO: '1',
  DO_NOT_TRACK: '1',
  NPM_CONFIG_UPDATE_NOTIFIER: 'false',
};

export interface Outputs {
  /** The project's files, or its folder beside this file. */
  files: Record<string, string> | string;
  build?: string;
  cleanUp?: string;
  /** Commands that are met, with two tests passed and one skipped. */
  passing?: string[];
  /** Commands that exit 0, and in which no test ran. */
  empty?: string[];
  /** Commands that are run with BAD set, and what the hold must quote. */
  failing?: Record<string, RegExp>;
  /** Commands that are run with BAD set and write a report: its path, and what is read from it. */
  reports?: Record<string, [string, object]>;
}

export const ONE_OF_EACH = { passed: 1, failed: 1, skipped: 1 };

/** Runs a real runner, and judges what it prints as the daemon would. */
export function describeOutputs(name: string, outputs: Outputs): void {
  describe(name, () => {
    let folder = '';
    const project = () => join(folder, 'project');

    function run(command: string, more = {}): Promise<{ code: number; text: string }> {
      const home = join(folder, 'home');
      const env = { ...ENVIRONMENT, HOME: home, GRADLE_USER_HOME: home, ...more };
      return new Promise((resolve) => {
        exec(`exec 2>&1 </dev/null; ${command}`, { cwd: project(), env }, (error, text) =>
          resolve({ code: error ? (error.code ?? 1) : 0, text: stripVTControlCharacters(text) }),
        );
      });
    }

    async function verdict(command: string, more = {}) {
      const { code, text } = await run(command, more);
      return {
        ...judge({ verify_command: command } as any, { end: { kind: 'exited', code }, text, redacted: text }),
        text,
      };
    }

    beforeAll(async () => {
      folder = mkdtempSync(join(tmpdir(), 'goald-outputs-'));
      if (typeof outputs.files === 'string')
        cpSync(join(import.meta.dirname, outputs.files), project(), { recursive: true });
      const files = {
        '../home/.config/go/telemetry/mode': 'off',
        ...(typeof outputs.files === 'object' && outputs.files),
      };
      for (const [path, content] of Object.entries(files)) {
        mkdirSync(dirname(join(project(), path)), { recursive: true });
        writeFileSync(join(project(), path), content);
      }
      if (outputs.build) expect(await run(outputs.build)).toMatchObject({ code: 0 });
    });

    afterAll(async () => {
      if (outputs.cleanUp) await run(outputs.cleanUp);
      // Gradle's daemon still writes for a moment after it is told to stop.
      await rm(folder, { recursive: true, force: true, maxRetries: 15 });
    });

    const title = (command: string) => command.replace(`${PACKAGES}/`, '');

    for (const command of outputs.passing ?? []) {
      test(`${title(command)} is met`, async () => {
        const result = await verdict(command);
        expect(result, result.text).toMatchObject({ kind: 'met', figures: { passed: 2, failed: 0, skipped: 1 } });
      });
    }

    for (const command of outputs.empty ?? []) {
      test(`${title(command)} ran no test`, async () => {
        const result = await verdict(command);
        expect(result, result.text).toMatchObject({ kind: 'unmet', exit_code: 0, figures: { passed: 0, failed: 0 } });
      });
    }

    for (const [command, explanation] of Object.entries(outputs.failing ?? {})) {
      test(`${title(command)} explains its failure, and only that`, async () => {
        const result = await verdict(command, { BAD: '1' });
        expect(result, result.text).toMatchObject({ kind: 'unmet', environment: null, figures: ONE_OF_EACH });
        expect(result.excerpt).toMatch(explanation);
        expect(result.excerpt).not.toMatch(/later|permission|refused/i);
      });
    }

    for (const [command, [path, figures]] of Object.entries(outputs.reports ?? {})) {
      test(`${title(command)} writes a report that is read`, async () => {
        const { text } = await run(command, { BAD: '1' });
        expect(await readReports([join(project(), path)]), text).toMatchObject(figures);
      });
    }
  });
}
