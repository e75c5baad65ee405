import { Fragment, type ReactNode } from 'react';
import type { BatchFacts, RecordContent } from '../../shared/api/records/content.ts';
import { MAX_PAGE_ROWS } from '../../shared/limits.ts';
import { countOf } from '../../shared/text.ts';
import { useCall } from '../api/queries.ts';
import { useCan } from '../api/source.ts';
import { PlaceLink } from '../navigation/place-link.tsx';
import { groupNamed } from '../navigation/place.ts';
import { nameText } from '../text/client-name.ts';
import { formatBytes, formatCount } from '../text/numbers.ts';

const NAMED_GROUPS = 5;

/** Where a record lies, who wrote it, and which groups have got past it. */
export function StoredFacts({
  content,
  isReadable,
}: {
  content: RecordContent;
  isReadable: boolean;
}): ReactNode {
  const { address, batch } = content;
  const { topic, partition, offset } = address;
  const query = { topic, partition, start: 0, limit: MAX_PAGE_ROWS };
  const { data: places, error } = useCall('groups.partitions', useCan('groups.partitions') ? query : null);
  const groupsThat = (arePast: boolean): string[] =>
    (places ?? [])
      .filter((place) => (place.committedOffset ?? 0n) > offset === arePast)
      .map(({ group }) => group);
  const [past, behind] = [groupsThat(true), groupsThat(false)];
  // Whether a group was given a record that is not readable depends on its isolation, which no broker knows.
  const verb = isReadable ? 'Read' : 'Passed';

  return (
    <>
      <p title={`The batch has ${formatBytes(batch.sizeBytes)}`}>{batchText(batch)}</p>
      {batch.producer && <p>{`Producer ${batch.producer.id}, epoch ${batch.producer.epoch}`}</p>}
      <p title="By the groups' committed offsets">
        {error && `Could not read the groups: ${error.message}`}
        {places?.length === 0 && 'No group has an offset in this partition'}
        {past.length > 0 && (
          <>
            {verb} by <GroupNames groups={past} />
          </>
        )}
        {behind.length > 0 && (
          <>
            {past.length > 0 ? '; not yet' : `Not yet ${verb.toLowerCase()}`} by{' '}
            <GroupNames groups={behind} />
          </>
        )}
        {places?.length === MAX_PAGE_ROWS && `, of the first ${countOf(MAX_PAGE_ROWS, 'group')}`}
      </p>
    </>
  );
}

function batchText({ place, compression, recordCount }: BatchFacts): string {
  const packing = compression === 'none' ? 'uncompressed' : compression;
  const batch = recordCount === null ? 'message of an old format' : `batch of ${formatCount(recordCount)}`;
  const where = place ? `segment ${place.segment}, byte ${formatCount(place.position)}, ` : '';
  return `${where}${packing} ${batch}`.replace(/^./, (first) => first.toUpperCase());
}

function GroupNames({ groups }: { groups: string[] }): ReactNode {
  return (
    <>
      {groups.slice(0, NAMED_GROUPS).map((group, index) => (
        <Fragment key={group}>
          {index > 0 && ', '}
          <PlaceLink to={groupNamed(group)}>{nameText(group)}</PlaceLink>
        </Fragment>
      ))}
      {groups.length > NAMED_GROUPS && ` and ${formatCount(groups.length - NAMED_GROUPS)} more`}
    </>
  );
}
