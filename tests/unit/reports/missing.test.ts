import { expect, test } from 'vitest';
import { missingIn } from '../../../shared/reports/runner-output.ts';

test.each([
  ['bash: line 1: tool: command not found', 'tool'],
  ['./ci.sh: line 4: ./bin/tool: No such file or directory', './bin/tool'],
  ['bash: line 1: exec: tool: not found', 'tool'],
  ['bash: line 1: ./s: cannot execute: required file not found', './s'],
  ['bash: ci.sh: No such file or directory', 'ci.sh'],
  ['/bin/sh: 1: ./bin/tool: not found', './bin/tool'],
  ['sh: vitest: command not found', 'vitest'],
  ['sh: 0: cannot open ci.sh: No such file', 'ci.sh'],
  ['env: ‘tool’: No such file or directory', 'tool'],
  ['make: tool: No such file or directory', 'tool'],
  ['timeout: failed to run command ‘tool’: No such file or directory', 'tool'],
  ['Error: spawnSync tool ENOENT', 'tool'],
  ['error: no such command: `nextest`', 'nextest'],
  ['bundler: command not found: rspec', 'rspec'],
  ['Could not open input file: vendor/bin/phpunit', 'vendor/bin/phpunit'],
])('a missing program: %s', (output, name) => expect(missingIn(output)).toEqual({ kind: 'program', name }));

test.each([
  ["Error: Cannot find module 'lodash'", 'lodash'],
  ["# Error [ERR_MODULE_NOT_FOUND]: Cannot find package 'lodash' imported from /p/b.mjs", 'lodash'],
  ["Error: Cannot find module './refunds.js' imported from /p/b.test.js", './refunds.js'],
  [
    "    Cannot find module './refunds.js' from 'b.test.js'\n    Cannot find module 'expect' from 'a.test.js'",
    'expect',
  ],
  [" Exception during run: Error: Cannot find module 'chai'", 'chai'],
  [" MISSING DEPENDENCY  Cannot find dependency 'jsdom'", 'jsdom'],
  ['  Preset ts-jest not found relative to rootDir /p.', 'ts-jest'],
  ["a.ts(1,15): error TS2307: Cannot find module 'lodash' or its corresponding type declarations.", 'lodash'],
  ["error TS2688: Cannot find type definition file for 'node'.", 'node'],
  ["E   ModuleNotFoundError: No module named 'shop.refunds'", 'shop.refunds'],
  ['/usr/bin/python3: No module named pytest', 'pytest'],
  ['a.go:2:8: no required module provides package example.com/shop/refunds; to add it:', 'example.com/shop/refunds'],
  ['a.go:2:8: missing go.sum entry for module providing package rsc.io/quote (imported by x); to add:', 'rsc.io/quote'],
  ['go: downloading rsc.io/quote v1.5.2\n# shop\na.go:2:8: module lookup disabled by GOPROXY=off', 'rsc.io/quote'],
  ['a.go:2:8: package shop/refunds is not in std (/usr/local/go/src/shop/refunds)', 'shop/refunds'],
  ['error: no matching package named `itoa` found', 'itoa'],
  ['error: failed to download `itoa v1.0.0`', 'itoa'],
  ['error[E0583]: file not found for module `refunds`', 'refunds'],
  ["<internal:/r/kernel_require.rb>:85:in `require': cannot load such file -- nokogiri (LoadError)", 'nokogiri'],
  ['LoadError:\n  cannot load such file -- /p/lib/refunds', '/p/lib/refunds'],
  ["r.rb:2:in `x': Could not find gem 'rails' in locally installed gems. (Bundler::GemNotFound)", 'rails'],
  ["PHP Fatal error:  Uncaught Error: Failed opening required 'vendor/autoload.php' (x)", 'vendor/autoload.php'],
  ['PHP Fatal error:  Uncaught Error: Class "Shop\\Refunds" not found in a.php:1', 'Shop\\Refunds'],
])('a missing package: %s', (output, name) => expect(missingIn(output)).toEqual({ kind: 'package', name }));

test.each([
  "✓ says Cannot find module 'x'",
  `AssertionError: expected "Cannot find module 'x'" to be empty`,
  'cat: notes.txt: No such file or directory',
  "ImportError: cannot import name 'refund' from 'shop' (/p/shop/__init__.py)",
  'go: downloading rsc.io/quote v1.5.2\n--- FAIL: TestA (0.00s)',
])('nothing is missing: %s', (output) => expect(missingIn(output)).toBeUndefined());
