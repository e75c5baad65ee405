import type { ReactNode } from 'react';
import type { PartitionStrip } from '../../shared/api/cleanup.ts';
import { useCall } from '../api/queries.ts';
import { groupNamed, hrefOf } from '../navigation/place.ts';
import { nameText } from '../text/client-name.ts';
import { formatCount } from '../text/numbers.ts';
import { offsetScale, placePins } from './strip-layout.ts';

const MAX_GROUPS = 100;
const GROUPS_NAMED = 8;

interface Props {
  topic: string;
  partition: number;
  strip: PartitionStrip;
  width: number;
  tabIndex: number;
}

/** Each group's committed offset. Of very many groups, those furthest behind, which retention reaches first. */
export function GroupPins({ topic, partition, strip, width, tabIndex }: Props): ReactNode {
  const { data = [] } = useCall('groups.partitions', {
    topic,
    partition,
    byLag: true,
    start: 0,
    limit: MAX_GROUPS,
  });
  const scale = offsetScale(strip);
  const positions = data.flatMap(({ group, committedOffset: offset }) =>
    offset === null ? [] : [{ group, offset }],
  );
  const pins = placePins(positions, ({ offset }) => scale(offset) * width, width);
  const orMore = data.length === MAX_GROUPS ? '+' : '';
  return (
    <div className="strip-pins">
      {pins.map(({ x, items, side, room }, index) => {
        const lines = items
          .slice(0, GROUPS_NAMED)
          .map(({ group, offset }) => `${nameText(group)} at ${offset}`);
        const only = items.length === 1 ? items[0] : undefined;
        const count = `${formatCount(items.length)}${index === pins.length - 1 ? orMore : ''} groups`;
        return (
          <a
            key={index}
            className="strip-pin"
            href={hrefOf(only ? groupNamed(only.group) : { screen: 'consumers', topic })}
            data-side={side}
            style={{ left: x, maxWidth: room }}
            title={lines.join('\n') + (items.length > GROUPS_NAMED ? '\n…' : '')}
            tabIndex={tabIndex}
          >
            <span className="truncate">{only ? lines[0] : count}</span>
          </a>
        );
      })}
    </div>
  );
}
