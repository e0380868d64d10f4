import { type ComponentChildren, createContext } from 'preact';
import { useContext, useId, useRef, useState } from 'preact/hooks';
import { MAX } from '../../../shared/goal/limits.ts';
import type { Button } from '../buttons.ts';
import { press } from './daemon.ts';
import { Banner } from './parts.tsx';

export const Controls = createContext({ isLost: false, onPressed: (_error?: string) => {} });

function usePress() {
  const { isLost, onPressed } = useContext(Controls);
  const [isBusy, setBusy] = useState(false);
  async function send(button: Button) {
    setBusy(true);
    const error = await press(button);
    setBusy(false);
    return error;
  }
  return { send, onPressed, isOff: isLost || isBusy };
}

interface Labelled {
  children: ComponentChildren;
  look?: 'primary' | 'danger';
  isHeld?: boolean;
}

/** `aria-disabled`, since a button that is really disabled drops the keyboard's focus. */
export function Press({ button, look, isHeld, children }: Labelled & { button: Button }) {
  const { send, onPressed, isOff } = usePress();
  const isInert = isOff || isHeld;
  // By a double click's second half, another button may have taken this one's place.
  const onClick = ({ detail }: MouseEvent) => isInert || detail > 1 || send(button).then(onPressed);
  return (
    <button type="button" class={look} aria-disabled={isInert} onClick={onClick}>
      {children}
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
    const refusal = await send(button(reason.trim() || (usualReason ?? '')));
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

/** What changes under the user's eyes cannot be approved until they say that they have seen it. */
export function useSecondLook(mark: string) {
  const [seen, setSeen] = useState(mark);
  const isHeld = seen !== mark;
  const action = (
    <button type="button" onClick={() => setSeen(mark)}>
      I have read it again
    </button>
  );
  const notice = (
    <div role="status">
      {isHeld && (
        <Banner tone="warn" action={action}>
          This changed while the page was open.
        </Banner>
      )}
    </div>
  );
  return { isHeld, notice };
}
