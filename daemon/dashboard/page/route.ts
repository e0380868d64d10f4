import { useEffect, useState } from 'preact/hooks';

// The page's addresses, and what Back and Forward return to.

export const TABS = { goal: 'Goal', runs: 'Runs', past: 'Past goals', health: 'Health' };

export interface Route {
  /** Undefined if the address names none. */
  tab?: keyof typeof TABS;
  run?: string;
  goal?: string;
}

export const goalLink = (goal: string, run?: string): string => (run ? `#runs/${run}/${goal}` : `#goal/${goal}`);
export const runLink = (run: string): string => `#runs/${run}`;

function routeOf(hash: string): Route {
  const [name = '', first, second] = hash.slice(1).split('/');
  const tab = Object.hasOwn(TABS, name) ? (name as keyof typeof TABS) : undefined;
  return tab === 'runs' ? { tab, run: first, goal: second } : { tab, goal: first };
}

/** One entry of the browser's history. */
interface Visit {
  id: string;
  scroll: number;
  remembered: Map<string, unknown>;
}

const visits = new Map<string, Visit>();

function currentVisit(): Visit {
  const visit = visits.get(history.state) ?? { id: crypto.randomUUID(), scroll: 0, remembered: new Map() };
  if (!visits.has(visit.id)) history.replaceState(visit.id, '');
  visits.set(visit.id, visit);
  return visit;
}

/** The content arrives piece by piece, so the place is sought until the page is that long or the user moves. */
function keepScroll(visit: Visit, signal: AbortSignal): void {
  let isSeeking = true;
  const seek = () => {
    if (!isSeeking) return;
    scrollTo(0, visit.scroll);
    isSeeking = Math.abs(scrollY - visit.scroll) > 1;
  };
  const growth = new ResizeObserver(seek);
  growth.observe(document.body);
  signal.addEventListener('abort', () => growth.disconnect());
  seek();
  const giveUp = () => {
    isSeeking = false;
  };
  for (const name of ['wheel', 'touchmove', 'keydown', 'pointerdown']) addEventListener(name, giveUp, { signal });
  const record = () => {
    if (!isSeeking && history.state === visit.id) visit.scroll = scrollY;
  };
  addEventListener('scroll', record, { signal });
}

/** `visit` differs for each entry of the browser's history. */
export function useRoute(): Route & { visit: string } {
  const look = () => ({ hash: location.hash, visit: currentVisit() });
  const [{ hash, visit }, setPlace] = useState(look);
  useEffect(() => {
    history.scrollRestoration = 'manual';
    const follow = () => setPlace(look());
    addEventListener('popstate', follow);
    return () => removeEventListener('popstate', follow);
  }, []);
  useEffect(() => {
    const left = new AbortController();
    keepScroll(visit, left.signal);
    return () => left.abort();
  }, [visit]);
  return { ...routeOf(hash), visit: visit.id };
}

/** State that is there again when the user comes back to this entry of the history. */
export function useRemembered<Value>(name: string, initial: Value): [Value, (value: Value) => void] {
  const [{ remembered }] = useState(currentVisit);
  const [value, setValue] = useState((remembered.get(name) as Value | undefined) ?? initial);
  const remember = (next: Value) => {
    remembered.set(name, next);
    setValue(next);
  };
  return [value, remember];
}
