import { HEARTBEAT_MS } from '../../shared/rpc/protocol.ts';

/** Nobody presses Escape this soon. The hook had gone before its request was read. */
const ALREADY_GONE_MS = 100;
/** With the beat that it missed, a gap this long may be all the silence that a hook puts up with. */
const HELD_UP_MS = 2 * HEARTBEAT_MS;

/**
 * A waiting hook goes away when the user presses Escape, and also when it takes the daemon for frozen. Only after the
 * first may the session fall silent unreported. The function that this gives ends the watch, and says if it was Escape.
 */
export function watchHook(signal: AbortSignal): () => boolean {
  let beatAt = performance.now();
  let inDoubtUntil = beatAt + ALREADY_GONE_MS;
  let wasEscape = false;
  const beat = () => {
    const now = performance.now();
    if (now - beatAt > HELD_UP_MS) inDoubtUntil = now + HEARTBEAT_MS;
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
