import { type FormEvent, type ReactNode, useId, useState } from 'react';
import type { SeekTarget } from '../../../shared/api/seek.ts';
import { messageOf } from '../../../shared/errors.ts';
import { parseOffset, parseTime } from '../../../shared/seek-target.ts';
import type { FilesPlace } from '../../navigation/place.ts';
import { go } from '../../navigation/router.ts';
import { formatTime, type Zone, zoneName } from '../../text/time.ts';
import { ChoiceMenu } from '../../ui/choice-menu.tsx';
import { zonePreference } from '../../ui/preferences.ts';
import { useStore } from '../../ui/store.ts';
import { useChange } from '../../ui/use-change.ts';
import { openFile } from '../replica.ts';

function textOf(target: SeekTarget | undefined, zone: Zone): string {
  if (!target) return '';
  return target.by === 'offset' ? `${target.offset}` : formatTime(target.timestamp, zone).replace(/ ms$/, '');
}

export function SeekForm({ place }: { place: FilesPlace }): ReactNode {
  const zone = useStore(zonePreference);
  const problemId = useId();
  const [by, setBy] = useState<SeekTarget['by']>('offset');
  const [text, setText] = useState('');
  const [problem, setProblem] = useState<string | null>(null);

  function show(nextBy: SeekTarget['by'], nextText: string): void {
    setBy(nextBy);
    setText(nextText);
    setProblem(null);
  }
  // A link or Back may bring another seek.
  const routed = textOf(place.seek, zone);
  useChange(`${place.seek?.by} ${routed}`, () => show(place.seek?.by ?? by, routed));

  function submit(event: FormEvent): void {
    event.preventDefault();
    if (text.trim() === '') return setProblem(`Type ${by === 'offset' ? 'an offset' : 'a time'} to seek.`);
    try {
      const seek: SeekTarget =
        by === 'offset' ? { by, offset: parseOffset(text) } : { by, timestamp: parseTime(text, zone) };
      go({ ...openFile(place, undefined), seek });
    } catch (error) {
      setProblem(messageOf(error));
    }
  }

  return (
    <form className="seek-form row push" role="search" aria-label="Seek" data-by={by} onSubmit={submit}>
      <ChoiceMenu
        label="Seek by"
        choices={{ offset: 'Offset', time: 'Time' }}
        value={by}
        onChange={(next) => show(next, '')}
      />
      <input
        className="input mono"
        aria-label={by === 'offset' ? 'Offset to seek' : `Time to seek, in ${zoneName(zone)}`}
        aria-invalid={problem !== null}
        aria-describedby={problemId}
        placeholder={by === 'offset' ? 'Offset' : 'YYYY-MM-DD hh:mm:ss or ms'}
        spellCheck={false}
        value={text}
        onChange={(event) => show(by, event.target.value)}
        onKeyDown={(event) => event.key === 'Escape' && setProblem(null)}
      />
      <button className="button solid">Seek</button>
      {problem && (
        <p id={problemId} className="popover field-note" role="alert">
          {problem}
        </p>
      )}
    </form>
  );
}
