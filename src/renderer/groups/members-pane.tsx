import { Hourglass, UserX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { GroupMember, GroupSummary } from '../../shared/api/groups.ts';
import { countOf } from '../../shared/text.ts';
import { question, useCall } from '../api/queries.ts';
import { formatCount, sum } from '../text/numbers.ts';
import { Badge } from '../ui/badge.tsx';
import { ClientName } from '../ui/client-name.tsx';
import { Facts } from '../ui/facts.tsx';
import { Notice } from '../ui/notice.tsx';
import { Split } from '../ui/split.tsx';
import { columnHelper } from '../ui/table/columns.ts';
import { PagedTable, type Slotted } from '../ui/table/paged-table.tsx';
import { partitionRuns } from './assignment-text.ts';
import { PROTOCOL_NAMES } from './group-state.tsx';
import { MemberName } from './member-name.tsx';

const TOPICS_IN_A_ROW = 4;
const TOPICS_IN_DETAIL = 200;

const column = columnHelper<Slotted<GroupMember>>();
const columns = column.columns([
  column.display({
    header: 'Member',
    meta: { width: '1.2fr' },
    cell: ({ row }) => <MemberName member={row.original} />,
  }),
  column.display({
    header: 'Partitions',
    meta: { width: '1.4fr' },
    cell: ({ row }) => (
      <span className="assignment-line">
        <Assignment member={row.original} limit={TOPICS_IN_A_ROW} />
      </span>
    ),
  }),
  column.display({
    header: 'Role',
    meta: { width: '132px' },
    cell: ({ row }) => <Roles member={row.original} />,
  }),
]);

function Roles({ member: { isAwaited, isLeader, instanceId } }: { member: GroupMember }): ReactNode {
  return (
    <span className="member-roles row">
      {isAwaited && (
        <Badge tone="warning" icon={Hourglass} title="The rebalance is waiting for it.">
          awaited
        </Badge>
      )}
      {isLeader && (
        <Badge tone="blue" title="It assigns the group's partitions.">
          leader
        </Badge>
      )}
      {instanceId !== null && (
        <Badge tone="violet" title="It has a group.instance.id, so it can restart without a rebalance.">
          static
        </Badge>
      )}
    </span>
  );
}

function Assignment({ member: { assignment }, limit }: { member: GroupMember; limit: number }): ReactNode {
  if (assignment === null) return <span className="muted">in its clients' own format</span>;
  const held = assignment.filter(({ partitions }) => partitions.length > 0);
  if (held.length === 0) return <span className="muted">none</span>;
  return (
    <>
      {held.slice(0, limit).map(({ topic, partitions }, index) => (
        <span key={index} className="assigned-topic">
          <ClientName name={topic} /> <code>{partitionRuns(partitions)}</code>{' '}
        </span>
      ))}
      {held.length > limit && `and ${countOf(held.length - limit, 'more topic')}`}
    </>
  );
}

function MemberDetails({ member }: { member: GroupMember }): ReactNode {
  const { memberId, instanceId, subscribedTopics, subscribedPattern, assignment } = member;
  const count = sum(assignment?.map(({ partitions }) => partitions.length) ?? []);
  const facts = {
    'Member id': <ClientName name={memberId} />,
    'Instance id': instanceId !== null && <ClientName name={instanceId} />,
    Host: <code>{member.clientHost.replace(/^\//, '')}</code>,
    Protocol: PROTOCOL_NAMES[member.protocol],
    Epoch: member.epoch,
    Subscribes: subscribedTopics.length > 0 && <ClientName name={subscribedTopics.join(', ')} />,
    Pattern: Boolean(subscribedPattern) && <ClientName name={subscribedPattern ?? ''} />,
    [count > 1 ? `${formatCount(count)} partitions` : 'Partitions']: (
      <Assignment member={member} limit={TOPICS_IN_DETAIL} />
    ),
  };
  return (
    <section className="details stack" aria-label="Member">
      <h2>
        <ClientName name={member.clientId} />
      </h2>
      <Facts facts={facts} />
    </section>
  );
}

export function MembersPane({
  group: { id: group, memberCount: count },
}: {
  group: GroupSummary;
}): ReactNode {
  const [picked, setPicked] = useState(0);
  const selected = Math.max(0, Math.min(picked, (count ?? 0) - 1));
  const member = useCall('groups.members', { group, start: selected, limit: 1 }, { keepPrevious: true })
    .data?.[0];
  if (count === null) {
    return (
      <div className="pane">
        <Notice icon={UserX} title="Its members are not known">
          Cordwood reads the members of classic and KIP-848 groups only.
        </Notice>
      </div>
    );
  }
  if (count === 0) {
    return (
      <div className="pane">
        <Notice icon={UserX} title="No members">
          A consumer that starts with this <code>group.id</code> goes on from the committed offsets.
        </Notice>
      </div>
    );
  }
  const table = (
    <PagedTable<GroupMember>
      label="Members"
      columns={columns}
      source={{
        count,
        pageSize: 100,
        page: (start, limit) => question('groups.members', { group, start, limit }),
      }}
      selected={selected}
      onSelect={setPicked}
    />
  );
  return (
    <Split
      id="member-panes"
      panes={[
        { name: 'members', percent: 62, minWidth: 380, content: table },
        { name: 'member', percent: 38, minWidth: 260, content: member && <MemberDetails member={member} /> },
      ]}
    />
  );
}
