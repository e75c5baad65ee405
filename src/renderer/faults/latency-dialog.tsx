import { type ReactNode, useState } from 'react';
import type { BrokerSummary } from '../../shared/api/cluster.ts';
import { MAX_LATENCY_MS } from '../../shared/limits.ts';
import { useAction } from '../api/queries.ts';
import { formatCount } from '../text/numbers.ts';
import { parseCount } from '../topics/amounts.ts';
import { Field } from '../ui/field.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';

/** Enough to see on the grid, and far from any client's timeout. */
const SUGGESTED_MS = 500;

export function LatencyDialog({
  broker,
  onClose,
}: {
  broker: BrokerSummary;
  onClose: () => void;
}): ReactNode {
  const [text, setText] = useState(`${broker.latencyMs || SUGGESTED_MS}`);
  const slow = useAction('brokers.setLatency', onClose);
  const latencyMs = parseCount(text);
  const isValid = latencyMs !== null && latencyMs <= MAX_LATENCY_MS;
  return (
    <FormDialog
      title={`Slow down broker ${broker.id}`}
      submitLabel="Set latency"
      isBusy={slow.isPending}
      problem={slow.error?.message}
      onSubmit={() => {
        if (isValid) slow.mutate({ broker: broker.id, latencyMs });
      }}
      onClose={onClose}
    >
      <Field
        label="Latency in milliseconds"
        hint="Added to each of its replies, and to each fetch between it and another broker. 0 removes it."
        problem={isValid ? null : `Use a whole number from 0 to ${formatCount(MAX_LATENCY_MS)}.`}
      >
        {(control) => (
          <input
            {...control}
            inputMode="numeric"
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
        )}
      </Field>
    </FormDialog>
  );
}
