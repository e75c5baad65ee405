import { Ellipsis } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PartitionStrip as Strip } from '../../shared/api/cleanup.ts';
import { countOf } from '../../shared/text.ts';
import { useCall } from '../api/queries.ts';
import { PlaceLink } from '../navigation/place-link.tsx';
import { filesOf } from '../navigation/place.ts';
import { PartitionName } from '../replicas/partition-name.tsx';
import { formatBytes, sum } from '../text/numbers.ts';
import { type Action, ActionMenu } from '../ui/action-menu.tsx';
import { useNow } from '../ui/use-now.ts';
import { useSize } from '../ui/use-size.ts';
import { GroupPins } from './group-pins.tsx';
import { cleanerOutlook, retentionOutlook } from './outlook.ts';
import { StripBar } from './strip-bar.tsx';
import { OPEN_END_WIDTH } from './strip-layout.ts';

interface Props {
  topic: string;
  partition: number;
  actions: Action[];
  tabIndex: number;
}

export function PartitionStrip({ topic, partition, actions, tabIndex }: Props): ReactNode {
  const { data, error } = useCall('partitions.strip', { topic, partition });
  const strip = error ? undefined : data;
  const { measure, width: fullWidth } = useSize();
  const width = Math.max(0, fullWidth - OPEN_END_WIDTH);
  const place = filesOf(topic, partition);
  return (
    <section className="partition-strip" aria-label={`${topic}-${partition}`}>
      <header ref={measure} className="row">
        <PlaceLink to={place} tabIndex={tabIndex}>
          <PartitionName topic={topic} partition={partition} />
        </PlaceLink>
        {strip && <Figures strip={strip} tabIndex={tabIndex} />}
        <ActionMenu
          className="button quiet"
          label={`Actions for ${topic}-${partition}`}
          tabIndex={tabIndex}
          actions={actions}
        >
          <Ellipsis />
        </ActionMenu>
      </header>
      {error && <p className="muted">{error.message}</p>}
      {strip && (
        <>
          <GroupPins {...{ topic, partition, strip, width, tabIndex }} />
          <StripBar place={place} strip={strip} width={width} />
          <Outlook strip={strip} />
        </>
      )}
    </section>
  );
}

function Figures({ strip, tabIndex }: { strip: Strip; tabIndex: number }): ReactNode {
  const { segments, gaps, logStartOffset, lastStableOffset, highWatermark, logEndOffset } = strip;
  const missing = gaps.reduce((total, gap) => total + gap.missing, 0n);
  const stable = <code>{`${lastStableOffset}`}</code>;
  return (
    <>
      <span className="strip-size muted truncate">
        {countOf(sum(segments.map(({ count }) => count)), 'segment')} ·{' '}
        {formatBytes(sum(segments.map(({ sizeBytes }) => sizeBytes)))}
        {missing > 0n && ` · ${countOf(missing, 'offset')} in gaps`}
      </span>
      <span className="strip-figure" data-kind="start">
        log start <code>{`${logStartOffset}`}</code>
      </span>
      <span className="strip-figure" data-kind="stable">
        last stable{' '}
        {lastStableOffset < highWatermark ? (
          <PlaceLink
            to={{ screen: 'transactions' }}
            title="An open transaction holds consumers here"
            tabIndex={tabIndex}
          >
            {stable}
          </PlaceLink>
        ) : (
          stable
        )}
      </span>
      <span className="strip-figure" data-kind="watermark">
        high watermark <code>{`${highWatermark}`}</code>
      </span>
      {logEndOffset > highWatermark && (
        <span className="strip-figure">
          log end <code>{`${logEndOffset}`}</code>
        </span>
      )}
    </>
  );
}

function Outlook({ strip }: { strip: Strip }): ReactNode {
  const text = [retentionOutlook(strip, useNow()), cleanerOutlook(strip)].filter(Boolean).join(' ');
  return (
    <p className="strip-outlook muted truncate" title={text}>
      {text}
    </p>
  );
}
