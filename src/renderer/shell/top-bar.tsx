import { Circle, CircleDashed, Monitor, Moon, Sun, TriangleAlert, Unplug, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { BrokerSummary, ClusterOverview } from '../../shared/api/cluster.ts';
import { ConnectButton } from '../connect/connect-button.tsx';
import type { Place } from '../navigation/place.ts';
import { Badge } from '../ui/badge.tsx';
import { ChoiceMenu } from '../ui/choice-menu.tsx';
import { CopyButton } from '../ui/copy-button.tsx';
import { themePreference, zonePreference } from '../ui/preferences.ts';
import { useStore } from '../ui/store.ts';
import { GoToBox } from './go-to-box.tsx';
import { liveAddress } from './live-address.ts';
import logo from './logo.svg?no-inline';

const STATES = {
  starting: { tone: 'neutral', icon: CircleDashed, children: 'Starting' },
  running: { tone: 'ok', icon: Circle, children: 'Running' },
  failed: { tone: 'danger', icon: X, children: 'Not running' },
  disconnected: { tone: 'danger', icon: Unplug, children: 'Disconnected' },
} as const;

const THEME_ICONS = { system: <Monitor />, light: <Sun />, dark: <Moon /> };

interface Props {
  state: keyof typeof STATES;
  cluster: ClusterOverview | undefined;
  place: Place;
}

export function TopBar({ state, cluster, place }: Props): ReactNode {
  const theme = useStore(themePreference);
  const zone = useStore(zonePreference);
  const address = liveAddress(cluster?.brokers ?? []);
  return (
    <header className="top-bar row">
      <strong className="brand row">
        <img src={logo} alt="" width={18} height={18} />
        Cordwood
      </strong>
      <span role="status" className="cluster-state row">
        {state === 'running' && cluster ? (
          <BrokersUp brokers={cluster.brokers} />
        ) : (
          <Badge {...STATES[state]} />
        )}
      </span>
      {cluster && (
        <>
          <CopyButton text={address} label={`Copy the bootstrap address, ${address}`}>
            <code>{address}</code>
          </CopyButton>
          <ConnectButton cluster={cluster} place={place} />
        </>
      )}
      <span className="push" />
      {cluster && <GoToBox topics={cluster.topics} />}
      <ChoiceMenu
        label="Time zone"
        choices={{ utc: 'UTC', local: 'Local' }}
        value={zone}
        onChange={zonePreference.set}
      />
      <ChoiceMenu
        label="Theme"
        choices={{ system: 'System', light: 'Light', dark: 'Dark' }}
        value={theme}
        onChange={themePreference.set}
      >
        {THEME_ICONS[theme]}
      </ChoiceMenu>
    </header>
  );
}

function BrokersUp({ brokers }: { brokers: BrokerSummary[] }): ReactNode {
  const up = brokers.filter(({ state }) => state === 'up').length;
  if (up === brokers.length) return <Badge {...STATES.running} />;
  if (up === 0) return <Badge {...STATES.failed}>All brokers down</Badge>;
  return (
    <Badge tone="warning" icon={TriangleAlert}>
      {up} of {brokers.length} brokers up
    </Badge>
  );
}
