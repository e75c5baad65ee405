import type { ReactNode } from 'react';
import { messageOf } from '../../shared/errors.ts';
import { MAX_INT64 } from '../../shared/offsets.ts';
import { parseTime } from '../../shared/seek-target.ts';
import { formatZonedTime, type Zone, zoneName } from '../text/time.ts';
import { Field } from '../ui/field.tsx';

export interface TimestampText {
  text: string;
  zone: Zone;
}

/** Neither, for a blank: the record then gets the time at which it is written. */
export function readTimestamp({ text, zone }: TimestampText): { timestamp?: bigint; problem?: string } {
  const trimmed = text.trim();
  if (trimmed === '') return {};
  if (/^-\d{1,19}$/.test(trimmed) && BigInt(trimmed) >= -MAX_INT64 - 1n) {
    return { timestamp: BigInt(trimmed) };
  }
  try {
    return { timestamp: parseTime(trimmed, zone) };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

interface Props extends TimestampText {
  original?: bigint;
  problem: string | null;
  onChange: (text: string) => void;
}

export function TimestampField({ text, zone, original, problem, onChange }: Props): ReactNode {
  const { timestamp } = readTimestamp({ text, zone });
  const keep = original !== undefined && (
    <button type="button" className="link push" onClick={() => onChange(`${original}`)}>
      Keep the original
    </button>
  );
  const hint =
    timestamp === undefined
      ? `Milliseconds since 1970, or a date and time in ${zoneName(zone)}.`
      : formatZonedTime(timestamp, zone);
  return (
    <Field label="Timestamp" aside={keep} hint={hint} problem={problem}>
      {(control) => (
        <input
          {...control}
          placeholder="now"
          value={text}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  );
}
