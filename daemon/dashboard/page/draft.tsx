import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { plain } from '../../../shared/text.ts';
import type { DraftView, Pressed } from '../api.ts';
import { Press, useSecondLook } from './controls.tsx';
import { Card } from './parts.tsx';
import { goalLink } from './route.ts';

/** A box that is ticked for one subject, and is clear again when the subject changes. */
function useConsent(subject: string, label: ComponentChildren) {
  const [tickedFor, setTickedFor] = useState<string>();
  const isGiven = tickedFor === subject;
  const box = (
    <label class="consent">
      <input type="checkbox" checked={isGiven} onChange={() => setTickedFor(isGiven ? undefined : subject)} />
      <span>{label}</span>
    </label>
  );
  return { isGiven, box };
}

/** The page may be on the goal that was replaced. */
function showApproved({ approved }: Pressed): void {
  location.hash = approved?.session ? goalLink(approved.id) : '#goal';
}

export function Draft({ draft }: { draft: DraftView }) {
  const { id, origin, terms, warning, unlisted, replaces } = draft;
  const [statement, ...lines] = terms.split('\n');
  const { isHeld, notice } = useSecondLook(id + terms);
  const allow = useConsent(
    id,
    <>
      Run what is not on the allow list:
      {unlisted.map(({ command, why }) => (
        <small key={command}>
          <code>{command}</code> {why}
        </small>
      ))}
    </>,
  );
  const replace = useConsent(`${id} ${replaces?.id}`, `Replace the live goal “${plain(replaces?.statement ?? '')}”`);
  const lacksConsent = (unlisted.length > 0 && !allow.isGiven) || (!!replaces && !replace.isGiven);
  const replacing = replace.isGiven ? replaces?.id : undefined;
  return (
    <Card title="A draft awaits your approval" tone="warn">
      <div class="stack">
        <p class="dim">{origin}</p>
        <h3>{statement}</h3>
        {/* Wrapped and at full height, so that no part of a command is out of sight. */}
        <pre class="terms">{lines.join('\n')}</pre>
        <p class="dim">{warning}</p>
        {unlisted.length > 0 && allow.box}
        {replaces && replace.box}
        {notice}
        <div class="buttons">
          <Press
            button={{ name: 'approve', draft: id, allow: allow.isGiven, replacing }}
            look="primary"
            isHeld={isHeld || lacksConsent}
            onDone={showApproved}
          >
            Approve
          </Press>
          <Press button={{ name: 'discard', draft: id }} isHeld={isHeld}>
            Discard
          </Press>
          <span class="dim">
            To change it: <code>goalctl edit --draft</code>
          </span>
        </div>
      </div>
    </Card>
  );
}
