import { type ReactNode, useState } from 'react';
import type { TopicSummary } from '../../shared/api/cluster.ts';
import { MAX_PRODUCE_BYTES } from '../../shared/limits.ts';
import { useAction } from '../api/queries.ts';
import { hrefOf, recordAt } from '../navigation/place.ts';
import { formatBytes, formatSpan, sum } from '../text/numbers.ts';
import { Field, fieldOf } from '../ui/field.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';
import { parseCount } from './amounts.ts';
import { type HeaderDraft, HeaderRows, PayloadField } from './record-fields.tsx';

interface Props {
  topic: TopicSummary;
  initialPartition: number | null;
  onClose: () => void;
}

function encode(text: string | null): Uint8Array | null {
  return text === null ? null : new TextEncoder().encode(text);
}

export function ProduceDialog({ topic, initialPartition, onClose }: Props): ReactNode {
  const [key, setKey] = useState<string | null>(null);
  const [value, setValue] = useState<string | null>('');
  const [headers, setHeaders] = useState<HeaderDraft[]>([]);
  const [partitionText, setPartitionText] = useState(`${initialPartition ?? ''}`);
  const produce = useAction('topics.produce');

  const partition = parseCount(partitionText);
  const partitionRange = formatSpan(0, topic.partitionCount - 1);
  const isPartitionValid =
    partitionText.trim() === '' || (partition !== null && partition < topic.partitionCount);
  const partitionRefusal = fieldOf(produce.error) === 'partition' ? produce.error?.message : null;
  const record = {
    key: encode(key),
    value: encode(value),
    headers: headers.map((header) => ({ key: header.key, value: encode(header.value) })),
  };
  const parts = [
    record.key,
    record.value,
    ...record.headers.flatMap((header) => [encode(header.key), header.value]),
  ];
  const isTooLarge = sum(parts.map((part) => part?.length ?? 0)) > MAX_PRODUCE_BYTES;

  const written = produce.data;
  return (
    <FormDialog
      title={`Produce a record to ${topic.name}`}
      submitLabel="Produce"
      closeLabel="Close"
      isBusy={produce.isPending}
      problem={partitionRefusal ? null : produce.error?.message}
      outcome={
        written && (
          <>
            Written to partition {written.partition}.{' '}
            <a
              className="link"
              href={hrefOf(recordAt(topic.name, written.partition, written.offset))}
              onClick={onClose}
            >
              Seek offset {`${written.offset}`}
            </a>
          </>
        )
      }
      onSubmit={() => {
        if (isPartitionValid && !isTooLarge) produce.mutate({ topic: topic.name, partition, ...record });
      }}
      onClose={onClose}
    >
      <PayloadField label="Key" rows={1} value={key} onChange={setKey} />
      <PayloadField
        label="Value"
        rows={5}
        problem={
          isTooLarge ? `A record produced here holds at most ${formatBytes(MAX_PRODUCE_BYTES)}.` : null
        }
        value={value}
        onChange={setValue}
      />
      <HeaderRows headers={headers} onChange={setHeaders} />
      <Field
        label="Partition"
        hint="Left blank, the key picks it as Java's producer would; without a key, each takes its turn."
        problem={isPartitionValid ? partitionRefusal : `Use ${partitionRange}, or leave it blank.`}
      >
        {(control) => (
          <input
            {...control}
            inputMode="numeric"
            placeholder={partitionRange}
            value={partitionText}
            onChange={(event) => setPartitionText(event.target.value)}
          />
        )}
      </Field>
    </FormDialog>
  );
}
