import { Fragment, type ReactNode } from 'react';
import type { GroupDetail } from '../../shared/api/groups.ts';
import { countOf } from '../../shared/text.ts';
import { OFFSETS_TOPIC } from '../../shared/topic-name.ts';
import { useSource } from '../api/source.ts';
import { BrokerName } from '../brokers/broker-name.tsx';
import { PlaceLink } from '../navigation/place-link.tsx';
import { groupNamed } from '../navigation/place.ts';
import { usePartitionPlace } from '../replicas/partition-link.tsx';
import { formatCount } from '../text/numbers.ts';
import { Caution } from '../ui/caution.tsx';
import { ClientName } from '../ui/client-name.tsx';
import { Facts } from '../ui/facts.tsx';
import { isRebalancing, PROTOCOL_NAMES, STATE_MEANINGS } from './group-state.tsx';
import { LagPlot } from './lag-plot.tsx';
import { MemberName } from './member-name.tsx';

export function GroupOverview({ group }: { group: GroupDetail }): ReactNode {
  const { protocol, protocolType, assignor, coordinator, offsetsPartition } = group;
  const { folder } = useSource();
  const placeOf = usePartitionPlace();
  const isLive = folder === null;
  const facts = {
    Protocol: (
      <>
        {PROTOCOL_NAMES[protocol]}
        {protocolType !== 'consumer' && (
          <span className="muted">
            {protocolType === '' ? (
              ', offsets only'
            ) : (
              <>
                , type <ClientName name={protocolType} />
              </>
            )}
          </span>
        )}
      </>
    ),
    Assignor: assignor === null ? <span className="muted">none</span> : <ClientName name={assignor} />,
    [protocol === 'classic' ? 'Generation' : 'Epoch']: group.generation,
    Members: group.memberCount !== null && formatCount(group.memberCount),
    [isLive ? 'Coordinator' : 'Read from']: (
      <>
        <BrokerName id={coordinator} />
        {offsetsPartition !== null && (
          <>
            <span className="muted">{isLive ? ', leading ' : ', in '}</span>
            <PlaceLink to={placeOf({ topic: OFFSETS_TOPIC, partition: offsetsPartition })}>
              {OFFSETS_TOPIC}-{offsetsPartition}
            </PlaceLink>
          </>
        )}
      </>
    ),
  };
  return (
    <>
      <div className="group-overview">
        <Facts className="card" facts={facts} />
        {isLive && <LagPlot group={group} />}
      </div>
      {isLive && isRebalancing(group) && <RebalanceNote group={group} />}
    </>
  );
}

function RebalanceNote({ group: { id, state, awaited } }: { group: GroupDetail }): ReactNode {
  const unnamed = awaited.count - awaited.members.length;
  return (
    <Caution>
      A rebalance is under way. {STATE_MEANINGS[state]}
      {awaited.count > 0 && (
        <>
          {' It is waiting for '}
          {awaited.members.map((member, index) => (
            <Fragment key={member.memberId}>
              {index > 0 && ', '}
              <PlaceLink to={groupNamed(id, 'members')}>
                <MemberName member={member} />
              </PlaceLink>
            </Fragment>
          ))}
          {unnamed > 0 && ` and ${countOf(unnamed, 'other')}`}.
        </>
      )}
    </Caution>
  );
}
