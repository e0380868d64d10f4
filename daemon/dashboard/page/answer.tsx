import { useState } from 'preact/hooks';
import { MAX } from '../../../shared/goal/limits.ts';
import type { Goal } from '../../../shared/goal/schema.ts';
import { plain } from '../../../shared/text.ts';
import { usePress, useSecondLook } from './controls.tsx';
import { Card } from './parts.tsx';

const FEEDBACK_SHOWN = 20;

/** After a refusal, what was typed stays. */
export function AnswerBox({ subject }: { subject: { goal: string; run?: string; seen: string } }) {
  const { send, onPressed, isOff } = usePress();
  const [text, setText] = useState('');
  // A new question matters only once an answer to the old one is begun.
  const { isHeld, notice, reset } = useSecondLook(subject.seen);
  const isInert = isOff || (isHeld && !!text) || !text.trim();
  async function submit(event: Event) {
    event.preventDefault();
    if (isInert) return;
    const { refusal } = await send({ name: 'answer', ...subject, text: text.trim() });
    if (!refusal) setText('');
    onPressed(refusal);
  }
  return (
    <form class="stack" onSubmit={submit}>
      <label>
        Your answer
        <textarea
          rows={2}
          maxLength={MAX.note}
          value={text}
          onInput={({ currentTarget }) => {
            if (!text) reset();
            setText(currentTarget.value);
          }}
          onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && submit(event)}
        />
      </label>
      {text && notice}
      <div class="buttons">
        <button type="submit" class="primary" aria-disabled={isInert}>
          Answer
        </button>
      </div>
    </form>
  );
}

export function Feedback({ goal: { feedback } }: { goal: Goal }) {
  if (feedback.length === 0) return null;
  return (
    <Card title="Your answers and rejections">
      <ul class="rows">
        {feedback
          .slice(-FEEDBACK_SHOWN)
          .reverse()
          .map(({ kind, about, text, at }) => (
            <li key={`${at} ${text}`}>
              <span class="prose">
                {about && <small>{plain(kind === 'rejection' ? `Rejected ${about}` : about)}</small>}
                {plain(text)}
              </span>
            </li>
          ))}
      </ul>
    </Card>
  );
}
