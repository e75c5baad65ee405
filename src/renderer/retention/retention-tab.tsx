import './retention.css';
import { type ReactNode, useState } from 'react';
import type { TopicSummary } from '../../shared/api/cluster.ts';
import { useCall } from '../api/queries.ts';
import { settingInWords } from '../configs/units.ts';
import { PlaceLink } from '../navigation/place-link.tsx';
import { PaneProblem } from '../ui/notice.tsx';
import { VirtualList } from '../ui/scroll/virtual-list.tsx';
import { cleanupName, CLEANUPS, cleanupsFor } from './cleanup-actions.ts';
import { CleanupDialog, type CleanupTask } from './cleanup-dialog.tsx';
import { PartitionStrip } from './partition-strip.tsx';

const ROW_HEIGHT = 108;
const LEGEND = {
  active: 'active segment',
  deleted: 'deleted',
  gap: 'compacted away',
  unstable: 'held back by a transaction',
  unreplicated: 'not yet replicated',
  group: "a group's position",
};

/** Every partition's log from end to end, and the ways to shorten it. */
export function RetentionTab({
  topic: { name: topic, partitionCount, isInternal },
}: {
  topic: TopicSummary;
}): ReactNode {
  const [task, setTask] = useState<CleanupTask | null>(null);
  const configs = useCall('configs.describe', { resource: { type: 'topic', name: topic } });
  const setting = (name: string): string => {
    const value = configs.data?.find((entry) => entry.name === name)?.value ?? null;
    return settingInWords(name, value) ?? value ?? '';
  };
  const policy = setting('cleanup.policy');
  const actions = configs.data ? cleanupsFor(policy, isInternal) : [];
  const shown = ['cleanup.policy', ...(policy.includes('delete') ? ['retention.ms', 'retention.bytes'] : [])];
  const settings = shown.map((name) => `${name}: ${setting(name)}`).join(' · ');

  return (
    <>
      <div className="screen-title row">
        {actions.map((action) => {
          const { icon: Icon, effect } = CLEANUPS[action];
          return (
            <button
              key={action}
              type="button"
              className="button"
              title={effect}
              aria-haspopup="dialog"
              onClick={() => setTask({ action, topic })}
            >
              <Icon /> {cleanupName(action)}
            </button>
          );
        })}
        {configs.data && (
          <span className="retention-settings truncate push">
            <PlaceLink to={{ screen: 'config', topic }} title={settings}>
              {settings}
            </PlaceLink>
          </span>
        )}
      </div>
      <div className="pane">
        <VirtualList role="list" label="Partitions" count={partitionCount} rowHeight={ROW_HEIGHT}>
          {(partition, tabIndex) => (
            <PartitionStrip
              {...{ topic, partition, tabIndex }}
              actions={actions.map((action) => ({
                ...CLEANUPS[action],
                name: cleanupName(action, partition),
                run: () => setTask({ action, topic, partition }),
              }))}
            />
          )}
        </VirtualList>
        <PaneProblem message={configs.error?.message} />
        <p className="strip-legend pane-note row" aria-hidden>
          {Object.entries(LEGEND).map(([kind, name]) => (
            <span key={kind} className="row">
              <i data-kind={kind} />
              {name}
            </span>
          ))}
        </p>
      </div>
      {task && <CleanupDialog task={task} onClose={() => setTask(null)} />}
    </>
  );
}
