import { type ReactNode, useState } from 'react';
import type { RecordId } from '../../shared/api/records/records.ts';
import { countOf } from '../../shared/text.ts';
import { useCall } from '../api/queries.ts';

interface Props {
  topic: string;
  exactKey: string;
  /** A record that has the key. */
  found: RecordId | null;
}

/** Where each family of clients sends a key. The search reads every partition all the same. */
export function KeyPartitions({ topic, exactKey, found }: Props): ReactNode {
  const { data, error } = useCall(
    'search.keyPlacement',
    { topic, key: exactKey, found },
    { keepPrevious: true },
  );
  const [typedCount, setTypedCount] = useState('');
  if (error) return <p className="pane-note">This key’s partition cannot be told. {error.message}</p>;
  if (!data) return null;
  const { format, sizeBytes, javaHash, librdkafkaHash, partitionCount } = data;
  const count = partitionCount ?? (/^[1-9]\d{0,8}$/.test(typedCount) ? Number(typedCount) : null);
  return (
    <div className="pane-note key-partitions" role="note" aria-label="Partitions for this key">
      {partitionCount === null && (
        <label>
          A folder may hold only some of a topic’s partitions, so their count is unknown. To see where this
          key goes, enter it:{' '}
          <input
            className="input"
            inputMode="numeric"
            value={typedCount}
            onChange={(event) => setTypedCount(event.target.value.trim())}
          />
        </label>
      )}
      {count !== null && (
        <p>
          By default, Java (murmur2) sends this key to <strong>partition {javaHash % count}</strong>, and
          librdkafka (CRC-32) to{' '}
          <strong>
            {librdkafkaHash === null ? 'a random partition' : `partition ${librdkafkaHash % count}`}
          </strong>
          . That is for {countOf(sizeBytes, 'byte')} of {format} and {countOf(count, 'partition')}.
        </p>
      )}
    </div>
  );
}
