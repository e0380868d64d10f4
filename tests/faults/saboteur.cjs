// Preloaded into a daemon. On the test's orders it fails a file operation or moves a clock.
const fs = require('node:fs');
const { createServer } = require('node:net');
const { isMainThread } = require('node:worker_threads');

const OPERATIONS = 'open read readFile write writeFile fsync fdatasync ftruncate close rename mkdir rmdir rm utimes';
const HANDLE_OPERATIONS = ['writeFile', 'sync'];
const scope = process.env.SABOTEUR_SCOPE;
const opened = new Map();
let plan = { wall: 0, steady: 0 };
let haste = { speed: 1, from: 0 };
let countdown = 0;
let failed = null;
let isNested = false;

/** The error for this operation, if it is its turn to fail. */
function faultFor(name, target) {
  const path = opened.get(target) ?? target;
  if (typeof path !== 'string' || !path.startsWith(scope) || countdown === 0 || --countdown > 0) return undefined;
  failed = `${name} ${path.slice(scope.length)}`;
  const code = name.startsWith('write') ? 'ENOSPC' : 'EIO';
  return Object.assign(new Error(`${code}: injected, ${name}`), { code, syscall: name });
}

function sabotage(name) {
  const real = fs[`${name}Sync`];
  fs[`${name}Sync`] = (target, ...rest) => {
    if (isNested) return real(target, ...rest);
    isNested = true;
    try {
      const fault = faultFor(name, target);
      // A write that runs out of room leaves its first part behind, and a failed close still frees the descriptor.
      if (fault && name === 'writeFile') real(target, rest[0].slice(0, rest[0].length / 2), rest[1]);
      if (fault && name === 'close') real(target);
      if (name === 'close') opened.delete(target);
      if (fault) throw fault;
      const result = real(target, ...rest);
      if (name === 'open') opened.set(result, String(target));
      return result;
    } finally {
      isNested = false;
    }
  };
}

function sabotagePromised(owner, name, path) {
  const real = owner[name].bind(owner);
  owner[name] = async (...args) => {
    const fault = faultFor(name, path ?? args[0]);
    if (fault) throw fault;
    const result = await real(...args);
    if (name === 'open') for (const each of HANDLE_OPERATIONS) sabotagePromised(result, each, args[0]);
    return result;
  };
}

function obey(socket) {
  socket.once('data', (data) => {
    const { failAt = 0, wall = 0, steady = 0, speed } = JSON.parse(data);
    socket.end(JSON.stringify({ failed }));
    if (speed) haste = { speed, from: process.uptime() };
    [countdown, failed] = [failAt, null];
    plan = { wall: plan.wall + wall, steady: plan.steady + steady };
  });
}

if (isMainThread) {
  fs.rmSync(`${scope}/saboteur`, { force: true });
  createServer(obey).listen(`${scope}/saboteur`).unref();
  for (const name of OPERATIONS.split(' ')) sabotage(name);
  for (const name of ['open', 'mkdir', 'rename', 'writeFile']) sabotagePromised(fs.promises, name);
  const [wall, steady] = [Date.now, performance.now.bind(performance)];
  const gained = () => Math.round((process.uptime() - haste.from) * 1000 * (haste.speed - 1));
  Date.now = () => wall() + plan.wall + gained();
  performance.now = () => steady() + plan.steady + gained();
  const later = setTimeout;
  globalThis.setTimeout = (callback, ms, ...rest) => later(callback, ms / haste.speed, ...rest);
}
