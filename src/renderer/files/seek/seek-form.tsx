import { type SubmitEvent, type ReactNode, useId, useState } from 'react';
import type { SeekTarget } from '../../../shared/api/seek.ts';
import { messageOf } from '../../../shared/errors.ts';
import { parseOffset, parsePosition, parseTime } from '../../../shared/seek-target.ts';
import type { FilesPlace } from '../../navigation/place.ts';
import { go } from '../../navigation/router.ts';
import { formatTime, type Zone, zoneName } from '../../text/time.ts';
import { ChoiceMenu } from '../../ui/choice-menu.tsx';
import { zonePreference } from '../../ui/preferences.ts';
import { useStore } from '../../ui/store.ts';
import { useChange } from '../../ui/use-change.ts';
import { openFile } from '../replica.ts';

const KINDS = {
  offset: { name: 'Offset', asked: 'an offset', hint: 'Offset' },
  time: { name: 'Time', asked: 'a time', hint: 'YYYY-MM-DD hh:mm:ss or ms' },
  position: { name: 'Position', asked: 'a position', hint: 'Byte in this file' },
};

type Kind = keyof typeof KINDS;

/** A pasted message of Kafka's may name the segment. Otherwise the position is in the open file. */
function atPosition(place: FilesPlace, text: string): FilesPlace {
  const { position, segment } = parsePosition(text);
  if (segment !== null) return { ...openFile(place, segment), seek: undefined, byte: position };
  return { ...openFile(place, place.segment, place.file), byte: position };
}

function textOf(target: SeekTarget | undefined, zone: Zone): string {
  if (!target) return '';
  return target.by === 'offset' ? `${target.offset}` : formatTime(target.timestamp, zone).replace(/ ms$/, '');
}

/** Without `hasOffsets` there is no log, and only a position can be sought. */
export function SeekForm({
  place,
  hasOffsets = true,
}: {
  place: FilesPlace;
  hasOffsets?: boolean;
}): ReactNode {
  const zone = useStore(zonePreference);
  const problemId = useId();
  const [by, setBy] = useState<Kind>(hasOffsets ? 'offset' : 'position');
  const [text, setText] = useState('');
  const [problem, setProblem] = useState<string | null>(null);

  function show(nextBy: Kind, nextText: string): void {
    setBy(nextBy);
    setText(nextText);
    setProblem(null);
  }
  // A link or Back may bring another seek.
  const routed = textOf(place.seek, zone);
  useChange(`${place.seek?.by} ${routed}`, () => {
    if (place.seek || by !== 'position') show(place.seek?.by ?? by, routed);
  });

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (text.trim() === '') return setProblem(`Type ${KINDS[by].asked} to seek.`);
    try {
      if (by === 'position') return go(atPosition(place, text));
      const seek: SeekTarget =
        by === 'offset' ? { by, offset: parseOffset(text) } : { by, timestamp: parseTime(text, zone) };
      go({ ...openFile(place, undefined), seek });
    } catch (error) {
      setProblem(messageOf(error));
    }
  }

  return (
    <form className="seek-form row push" role="search" aria-label="Seek" data-by={by} onSubmit={submit}>
      {hasOffsets && (
        <ChoiceMenu
          label="Seek by"
          choices={{ offset: KINDS.offset.name, time: KINDS.time.name, position: KINDS.position.name }}
          value={by}
          onChange={(next) => show(next, '')}
        />
      )}
      <input
        className="input mono"
        aria-label={by === 'time' ? `Time to seek, in ${zoneName(zone)}` : `${KINDS[by].name} to seek`}
        aria-invalid={problem !== null}
        aria-describedby={problemId}
        placeholder={KINDS[by].hint}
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
