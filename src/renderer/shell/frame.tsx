import { Unplug } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Overview } from '../../shared/api/sources.ts';
import { isConnected } from '../api/client.ts';
import { RunningJobs } from '../jobs/running-jobs.tsx';
import { pathOf, type Place } from '../navigation/place.ts';
import { Notice } from '../ui/notice.tsx';
import { StatusSlot } from '../ui/status-text.tsx';
import { useStore } from '../ui/store.ts';
import { ErrorBoundary, ReloadButton } from './error-boundary.tsx';
import { TopBar } from './top-bar.tsx';
import { useScreenFocus } from './screen-focus.ts';

interface Props {
  overview: Overview | undefined;
  place: Place;
  bar: ReactNode;
  sidebar: ReactNode;
  totals: ReactNode;
  children: ReactNode;
}

/** The window's layout, whichever source it shows. */
export function Frame({ overview, place, bar, sidebar, totals, children }: Props): ReactNode {
  const [statusSlot, setStatusSlot] = useState<HTMLElement | null>(null);
  const isLost = !useStore(isConnected);
  useScreenFocus(pathOf(place));
  return (
    <div className="app">
      <TopBar overview={isLost ? undefined : overview}>{bar}</TopBar>
      {!isLost && sidebar}
      <main className="fill" tabIndex={-1}>
        <StatusSlot value={statusSlot}>
          {isLost ? (
            <Notice
              icon={Unplug}
              tone="danger"
              title="The connection to Cordwood was lost"
              actions={<ReloadButton />}
            >
              It has probably been stopped. If you start it again, open the address that it prints.
            </Notice>
          ) : (
            <ErrorBoundary resetKey={pathOf(place)}>{children}</ErrorBoundary>
          )}
        </StatusSlot>
      </main>
      <footer className="status-bar row">
        <span ref={setStatusSlot} className="status-phrases truncate" />
        {overview && !isLost && <RunningJobs />}
        {totals}
      </footer>
    </div>
  );
}
