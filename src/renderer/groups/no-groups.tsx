import { Users } from 'lucide-react';
import type { ReactNode } from 'react';
import { isFolder, type Overview } from '../../shared/api/sources.ts';
import { useSource } from '../api/source.ts';
import { liveAddress } from '../shell/live-address.ts';
import { CopyButton } from '../ui/copy-button.tsx';
import { Notice } from '../ui/notice.tsx';

interface Props {
  title: string;
  cluster: Overview;
  /** Undefined while there is none. A legal name needs no quoting in a shell. */
  topic: string | undefined;
}

export function NoGroups({ title, cluster, topic }: Props): ReactNode {
  if (useSource().connection) {
    return (
      <Notice icon={Users} title={title}>
        The cluster lists only the groups that this user has the permission to describe.
      </Notice>
    );
  }
  if (isFolder(cluster)) {
    return (
      <Notice icon={Users} title="No group found in these files">
        Each group lies in one partition of <code>__consumer_offsets</code>, which another broker may hold.
      </Notice>
    );
  }
  const address = liveAddress(cluster.brokers);
  // kcat gives up on a topic that does not exist.
  const setUp = topic === undefined ? `echo hi | kcat -b ${address} -P -t hello && ` : '';
  const command = `${setUp}kcat -b ${address} -G my-group -X auto.offset.reset=earliest -- ${topic ?? 'hello'}`;
  const copy = (
    <CopyButton className="button command" text={command} label={`Copy the command, ${command}`}>
      <code className="truncate">{command}</code>
    </CopyButton>
  );
  return (
    <Notice icon={Users} tone="accent" title={title} actions={copy}>
      Start a consumer with a <code>group.id</code>, and its group appears here with its members and its lag.
      Start a second one to watch a rebalance.
    </Notice>
  );
}
