import { setImmediate } from 'node:timers/promises';

/** A clock that moves only when a test moves it. */
export function fakeClock() {
  let wall = Date.now();
  let steady = 0;
  const timers = new Set<{ due: number; callback: () => void }>();
  const move = (ms: number) => {
    steady += ms;
    wall += ms;
  };
  return {
    now: () => wall,
    steady: () => steady,
    after(ms: number, callback: () => void) {
      const timer = { due: steady + ms, callback };
      timers.add(timer);
      return () => void timers.delete(timer);
    },
    /** Lets time pass, firing each timer that falls due, in order. */
    async advance(ms: number) {
      const end = steady + ms;
      for (;;) {
        const [next] = [...timers].filter((timer) => timer.due <= end).sort((a, b) => a.due - b.due);
        if (!next) break;
        timers.delete(next);
        move(Math.max(0, next.due - steady));
        next.callback();
        await setImmediate();
      }
      move(end - steady);
    },
    /** Moves both times and fires no timer, as a sleep does on macOS. */
    sleep: move,
    /** Moves wall time alone, as a sleep or a corrected system clock does. */
    jump(ms: number) {
      wall += ms;
    },
  };
}
