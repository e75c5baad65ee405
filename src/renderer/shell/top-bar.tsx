import { FolderOpen, Monitor, Moon, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Overview } from '../../shared/api/sources.ts';
import { useSource } from '../api/source.ts';
import { hrefOf } from '../navigation/place.ts';
import { chooseTheme, THEME_NAMES } from '../settings/theme.ts';
import { ChoiceMenu } from '../ui/choice-menu.tsx';
import { themePreference, zonePreference } from '../ui/preferences.ts';
import { useStore } from '../ui/store.ts';
import { ClusterMenu } from './cluster-menu.tsx';
import { GoToBox } from './go-to-box.tsx';
import logo from './logo.svg?no-inline';

const THEME_ICONS = { system: <Monitor />, light: <Sun />, dark: <Moon /> };

interface Props {
  overview: Overview | undefined;
  /** The source's state, and what can be done with it. */
  children: ReactNode;
}

export function TopBar({ overview, children }: Props): ReactNode {
  const theme = useStore(themePreference);
  const zone = useStore(zonePreference);
  const { connection } = useSource();
  const tone = connection ? (connection.isUnlocked ? 'danger' : 'violet') : undefined;
  return (
    <header className="top-bar row" data-tone={tone}>
      <strong className="brand row">
        <img src={logo} alt="" width={18} height={18} />
        <span>Cordwood</span>
      </strong>
      <ClusterMenu />
      {children}
      <span className="push" />
      {overview && <GoToBox overview={overview} />}
      <a className="button" href={hrefOf({ screen: 'open' }, null)} title="Open a Kafka folder or file">
        <FolderOpen /> Open
      </a>
      <ChoiceMenu
        label="Time zone"
        choices={{ utc: 'UTC', local: 'Local' }}
        value={zone}
        onChange={zonePreference.set}
      />
      <ChoiceMenu label="Theme" choices={THEME_NAMES} value={theme} onChange={chooseTheme}>
        {THEME_ICONS[theme]}
      </ChoiceMenu>
    </header>
  );
}
