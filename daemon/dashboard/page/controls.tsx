import { type ComponentChildren, createContext } from 'preact';
import { useContext, useId, useRef, useState } from 'preact/hooks';
import { MAX } from '../../../shared/goal/limits.ts';
import type { Pressed } from '../api.ts';
import type { Button } from '../buttons.ts';
import { press } from './daemon.ts';
import { Banner } from './parts.tsx';

export const Controls = createContext({ isLost: false, presses: 0, onPressed: (_refusal?: string) => {} });

export function usePress() {
  const { isLost, onPressed } = useContext(Controls);
  const [isBusy, setBusy] = useState(false);
  async function send(button: Button) {
    setBusy(true);
    const outcome = await press(button);
    setBusy(false);
    return outcome;
  }
  return { send, onPressed, isBusy, isOff: isLost || isBusy };
}

interface Labelled {
  children: ComponentChildren;
  look?: 'primary' | 'danger' | 'link';
  isHeld?: boolean;
}

interface Pressable extends Labelled {
  button: Button;
  /** The label while the daemon works on it. */
  busy?: string;
  onDone?(pressed: Pressed): void;
}

/** `aria-disabled`, since a button that is really disabled drops the keyboard's focus. */
export function Press({ button, look, isHeld, busy, onDone, children }: Pressable) {
  const { send, onPressed, isBusy, isOff } = usePress();
  const isInert = isOff || isHeld;
  async function act() {
    const { refusal, ...pressed } = await send(button);
    onPressed(refusal);
    if (!refusal) onDone?.(pressed);
  }
  // By a double click's second half, another button may have taken this one's place.
  const onClick = ({ detail }: MouseEvent) => isInert || detail > 1 || act();
  return (
    <button type="button" class={look} aria-disabled={isInert} onClick={onClick}>
      {(isBusy && busy) || children}
    </button>
  );
}

interface Question extends Labelled {
  title: string;
  detail: string;
  /** With none, a reason is required. */
  usualReason?: string;
  button(reason: string): Button;
}

/** A button that first asks for a reason. After a refusal the dialog stays, with what was typed. */
export function PressWithReason({ title, detail, usualReason, button, isHeld, children }: Question) {
  const { send, onPressed, isOff } = usePress();
  const dialog = useRef<HTMLDialogElement>(null);
  const [reason, setReason] = useState('');
  const [error, setError] = useState<string>();
  const id = useId();
  const isInert = isOff || isHeld;
  async function submit(event: Event) {
    event.preventDefault();
    if (isOff) return;
    const { refusal } = await send(button(reason.trim() || (usualReason ?? '')));
    setError(refusal);
    if (refusal) return;
    dialog.current?.close();
    onPressed();
  }
  return (
    <>
      <button type="button" aria-disabled={isInert} onClick={() => isInert || dialog.current?.showModal()}>
        {children}…
      </button>
      <dialog ref={dialog} aria-labelledby={id}>
        <form onSubmit={submit}>
          <h2 id={id}>{title}</h2>
          <p class="dim">{detail}</p>
          <label>
            {usualReason ? 'Reason (optional)' : 'Reason'}
            <textarea
              rows={3}
              required={!usualReason}
              maxLength={MAX.item}
              value={reason}
              onInput={({ currentTarget }) => setReason(currentTarget.value)}
            />
          </label>
          <div role="alert">{error && <Banner tone="bad">{error}</Banner>}</div>
          <div class="buttons">
            <button type="button" onClick={() => dialog.current?.close()}>
              Cancel
            </button>
            <button type="submit" class="danger" aria-disabled={isOff}>
              {children}
            </button>
          </div>
        </form>
      </dialog>
    </>
  );
}

/** What changes under the user's eyes cannot be approved until they say that they have seen it. Nor can what is still being read, which has no mark. */
export function useSecondLook(mark: string | undefined) {
  const marks = useRef<{ first?: string; latest?: string }>({}).current;
  marks.first ??= mark;
  marks.latest = mark ?? marks.latest;
  const [seen, setSeen] = useState<string>();
  const hasChanged = (seen ?? marks.first) !== marks.latest;
  const reset = () => setSeen(marks.latest);
  const action = (
    <button type="button" onClick={reset}>
      I have read it again
    </button>
  );
  const notice = (
    <div role="status">
      {hasChanged && (
        <Banner tone="warn" action={action}>
          This changed while the page was open.
        </Banner>
      )}
    </div>
  );
  return { isHeld: hasChanged || !mark, notice, reset };
}
