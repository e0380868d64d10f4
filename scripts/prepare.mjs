// npm runs this before packing, and when it installs from a git URL.
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';

await import('./install-once.mjs');
await import('./build.mjs');

// For `npm install -g git+…`, npm links its temporary clone into the global folder, later unpacks the package through
// that link, and then deletes the clone. An empty folder in the link's place lets the package land where it belongs.
const installed = `${process.env.npm_config_global_prefix}/lib/node_modules/goald`;
const here = process.cwd();
if (
  /\/git-clone[^/]*$/.test(here) &&
  existsSync(installed) &&
  lstatSync(installed).isSymbolicLink() &&
  realpathSync(installed) === here
) {
  unlinkSync(installed);
  mkdirSync(installed);
}
