import { Activity, Send } from 'lucide-react';
import type { ReactNode } from 'react';
import { isInternalTopic } from '../../shared/topic-name.ts';
import { DialogButton } from '../ui/dialog-button.tsx';
import { ProduceDialog } from './produce-dialog.tsx';
import { TrafficDialog } from './traffic-dialog.tsx';

interface Props {
  topic: string;
  partition?: number;
  /** Where another action is the main one. */
  isQuiet: boolean;
}

/** Writes one record, or starts a stream of them. */
export function ProduceButton({ topic, partition, isQuiet }: Props): ReactNode {
  if (isInternalTopic(topic)) return null;
  return (
    <>
      <DialogButton
        call="traffic.start"
        className={isQuiet ? 'button quiet' : 'button'}
        dialog={(close) => <TrafficDialog topic={topic} onClose={close} />}
      >
        {isQuiet && <Activity />} Generate
      </DialogButton>
      <DialogButton
        call="topics.produce"
        className={isQuiet ? 'button quiet' : 'button solid'}
        dialog={(close) => <ProduceDialog topic={topic} partition={partition} onClose={close} />}
      >
        {isQuiet && <Send />} Produce
      </DialogButton>
    </>
  );
}
