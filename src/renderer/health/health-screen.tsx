import './health.css';
import type { ReactNode } from 'react';
import type { FolderOverview } from '../../shared/api/sources.ts';
import { PlaceTabs } from '../navigation/place-tabs.tsx';
import type { HealthPlace } from '../navigation/place.ts';
import { CompareTab } from './compare-tab.tsx';
import { FindingsTab } from './findings-tab.tsx';
import { RescueTab } from './rescue-tab.tsx';

const TABS: Record<string, HealthPlace> = {
  Findings: { screen: 'health' },
  'Compare replicas': { screen: 'health', tab: 'compare' },
  Rescue: { screen: 'health', tab: 'rescue' },
};

export function HealthScreen({
  folder,
  place: { tab },
}: {
  folder: FolderOverview;
  place: HealthPlace;
}): ReactNode {
  return (
    <div className="screen fill">
      <div className="screen-title row">
        <h1>Health</h1>
      </div>
      <PlaceTabs label="Health" tabs={TABS} isCurrent={(to) => to.screen === 'health' && to.tab === tab}>
        {null}
      </PlaceTabs>
      {tab === undefined && <FindingsTab folder={folder} />}
      {tab === 'compare' && <CompareTab folder={folder} />}
      {tab === 'rescue' && <RescueTab folder={folder} />}
    </div>
  );
}
