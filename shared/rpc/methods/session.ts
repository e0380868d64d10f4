import * as z from 'zod';
import { sessionEvent, sessionReply } from '../events.ts';
import { reviewEnd } from '../review-job.ts';
import { method } from './definition.ts';
import { id, ownGoal } from './fields.ts';

export const sessionMethods = {
  'session.event': method({
    summary: "Tells goald what happened in the caller's session, and gets what the host should do.",
    access: 'anyone',
    quiet: true,
    params: {
      event: sessionEvent,
      subagent: z.boolean().default(false),
      transcript: z.string().optional().describe("the host's transcript, read for token usage"),
    },
    result: sessionReply,
  }),
  'session.wait': method({
    summary: 'Held open for an idle session that its host can wake. Answers once the session should carry on.',
    access: 'anyone',
    waits: true,
    quiet: true,
    params: {
      since: z.number().describe("when the waiter began, in epoch milliseconds; a session's newest one stays"),
    },
    result: z.string().nullable().describe('the prompt; null if no goal is live, or a newer waiter has come'),
  }),
  'reviewer.offer': method({
    summary:
      "Offers to start the reviewer with the caller's sign-in. Answers once a review is due, with its job's folder.",
    access: 'anyone',
    waits: true,
    quiet: true,
    params: { model: z.string().max(300).optional().describe("the worker's"), ...ownGoal },
    result: z.string().nullable(),
  }),
  'reviewer.attend': method({
    summary: "Held open by the reviewer's process. Answers when the review is no longer wanted.",
    access: 'anyone',
    waits: true,
    quiet: true,
    params: { ticket: id },
    result: z.boolean(),
  }),
  'reviewer.finish': method({
    summary: "Gives the reviewer's answer, or the error that it ended on.",
    access: 'anyone',
    params: { ticket: id, ...reviewEnd.shape },
    result: z.boolean(),
  }),
};
