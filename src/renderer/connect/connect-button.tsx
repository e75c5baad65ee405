import './connect.css';
import { ChevronDown } from 'lucide-react';
import { Popover, Tabs } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import type { ClusterOverview } from '../../shared/api/cluster.ts';
import { hrefOf, type Place } from '../navigation/place.ts';
import { CopyButton } from '../ui/copy-button.tsx';
import { FloatingPanel } from '../ui/floating.tsx';
import { snippetsFor } from './snippets.ts';

export function ConnectButton({ cluster, place }: { cluster: ClusterOverview; place: Place }): ReactNode {
  const [client, setClient] = useState('kcat');
  const writable = cluster.topics.filter(({ isInternal }) => !isInternal);
  const openTopic = writable.find(({ name }) => 'topic' in place && name === place.topic);
  const topic = (openTopic ?? writable[0])?.name ?? 'hello';
  const partition = openTopic && place.screen === 'files' ? place.partition : 0;
  // Every broker, because some clients go back to their list when the broker that they use crashes.
  const snippets = snippetsFor({ bootstrap: cluster.bootstrap, topic, partition });

  return (
    <Popover.Root>
      <Popover.Trigger className="button">
        Connect a client
        <ChevronDown className="muted" />
      </Popover.Trigger>
      <FloatingPanel className="connect fill" aria-label="Connect a client">
        <Tabs.Root className="fill stack" value={client} onValueChange={setClient}>
          <Tabs.List className="tabs" aria-label="Client">
            {snippets.map((snippet) => (
              <Tabs.Trigger key={snippet.client} value={snippet.client} className="tab">
                {snippet.client}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
          {snippets.map((snippet) => (
            <Tabs.Content
              key={snippet.client}
              value={snippet.client}
              className="connect-snippet pane"
              tabIndex={-1}
            >
              <div className="pane-header">
                <code className="muted truncate">{snippet.run}</code>
                <CopyButton className="button quiet push" text={snippet.code} label="Copy the code">
                  Copy
                </CopyButton>
              </div>
              <pre>{snippet.code}</pre>
            </Tabs.Content>
          ))}
          <div className="row muted">
            <span className="truncate">
              Plain text, no login. All brokers: <code>{cluster.bootstrap}</code>
            </span>
            <CopyButton
              className="button quiet"
              text={cluster.bootstrap}
              label="Copy every broker's address"
            />
          </div>
          <ForContainers bootstrap={cluster.containerBootstrap} />
        </Tabs.Root>
      </FloatingPanel>
    </Popover.Root>
  );
}

function ForContainers({ bootstrap }: { bootstrap: string | null }): ReactNode {
  return (
    <div className="connect-containers row muted">
      {bootstrap === null ? (
        <span>
          A client in a container needs another address. Turn that on in{' '}
          <Popover.Close asChild>
            <a className="link" href={hrefOf({ screen: 'settings' })}>
              Settings
            </a>
          </Popover.Close>
          .
        </span>
      ) : (
        <>
          <span className="truncate">
            From a container: <code>{bootstrap}</code>
          </span>
          <CopyButton className="button quiet" text={bootstrap} label="Copy the addresses for containers" />
        </>
      )}
    </div>
  );
}
