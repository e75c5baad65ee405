import { ArrowRightLeft, Check, OctagonAlert, TriangleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '../ui/badge.tsx';
import type { Health } from './health.ts';

const LOOKS = {
  healthy: { tone: 'ok', icon: Check },
  moving: { tone: 'violet', icon: ArrowRightLeft },
  degraded: { tone: 'warning', icon: TriangleAlert },
  refusing: { tone: 'danger', icon: OctagonAlert },
  offline: { tone: 'danger', icon: X },
} as const;

export function HealthBadge({ health: { level, text, meaning } }: { health: Health }): ReactNode {
  return (
    <Badge {...LOOKS[level]} title={meaning}>
      <span className="health-text">{text}</span>
    </Badge>
  );
}
