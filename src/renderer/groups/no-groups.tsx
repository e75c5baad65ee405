import { Users } from 'lucide-react';
import type { ReactNode } from 'react';
import { CopyButton } from '../ui/copy-button.tsx';
import { Notice } from '../ui/notice.tsx';

interface Props {
  title: string;
  address: string;
  /** Undefined while there is none. A legal name needs no quoting in a shell. */
  topic: string | undefined;
}

export function NoGroups({ title, address, topic }: Props): ReactNode {
  const subject =
    topic === undefined
      ? '-X allow.auto.create.topics=true hello'
      : `-X auto.offset.reset=earliest -- ${topic}`;
  const command = `kcat -b ${address} -G my-group ${subject}`;
  const copy = (
    <CopyButton className="button command" text={command} label="Copy the command">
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
