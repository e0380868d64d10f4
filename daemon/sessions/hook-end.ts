import { HEARTBEAT_MS } from '../../shared/rpc/protocol.ts';

/** Nobody presses Escape this soon, so a hook that goes within this time had gone before its request was read. */
const ALREADY_GONE_MS = 100;
/** If the event loop stalled this long, the hook may have timed out. Do not take its disconnect for Escape. */
const STALLED_MS = 2 * HEARTBEAT_MS;

/**
 * A waiting hook disconnects when the user presses Escape, and also when it takes the daemon for frozen. Only after
 * Escape is the session's silence no stall. The returned function ends the watch, and says whether it was Escape.
 */
export function watchForEscape(signal: AbortSignal): () => boolean {
  let beatAt = performance.now();
  let inDoubtUntil = beatAt + ALREADY_GONE_MS;
  let wasEscape = false;
  const beat = () => {
    const now = performance.now();
    if (now - beatAt > STALLED_MS) inDoubtUntil = now + HEARTBEAT_MS;
    beatAt = now;
  };
  const onGone = () => {
    beat();
    wasEscape = beatAt > inDoubtUntil;
  };
  const timer = setInterval(beat, HEARTBEAT_MS / 4);
  signal.addEventListener('abort', onGone);
  return () => {
    clearInterval(timer);
    signal.removeEventListener('abort', onGone);
    return wasEscape;
  };
}
