import type { BrokerSettings } from '../controller/config/broker-settings.ts';
import type { Happening, Report } from '../controller/happenings.ts';
import type { Clock } from '../system/clock.ts';
import type { Replica } from './replica.ts';

const QUIET_MS = 60_000;

/** What a broker gives to its retention and to its cleaner. */
export interface CleanupOptions {
  settings: BrokerSettings;
  notices: CleanupNotices;
  onActivity: () => void;
}

/** Work that recurs would flood the timeline, so each sentence is told of a partition once a minute. */
export class CleanupNotices {
  private readonly told = new WeakMap<Replica, Map<string, number>>();

  constructor(
    private readonly clock: Clock,
    private readonly report: Report,
  ) {}

  tell(replica: Replica, severity: Happening['severity'], text: string): void {
    const nowMs = this.clock.nowMs();
    const recent = new Map(
      [...(this.told.get(replica) ?? [])].filter(([, atMs]) => Math.abs(nowMs - atMs) < QUIET_MS),
    );
    if (recent.has(text)) return;
    this.told.set(replica, recent.set(text, nowMs));
    this.report({
      kind: 'cleanup',
      severity,
      brokers: replica.state.replicas,
      partition: replica.name,
      text,
    });
  }
}
