import { Command } from 'cmdk';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { isFolder, type Overview } from '../../shared/api/sources.ts';
import { useCall } from '../api/queries.ts';
import { useCan, useSource } from '../api/source.ts';
import {
  CLUSTER_SCREENS,
  findDestinations,
  FOLDER_SCREENS,
  REMOTE_SCREENS,
} from '../navigation/destinations.ts';
import { pathOf } from '../navigation/place.ts';
import { go } from '../navigation/router.ts';
import { focusScreen } from './screen-focus.ts';

const MAX_GROUPS = 50;
const SHORTCUT = navigator.userAgent.includes('Mac') ? '⌘ K' : 'Ctrl K';

export function GoToBox({ overview }: { overview: Overview }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const cameFrom = useRef<EventTarget>(null);
  const [text, setText] = useState('');
  const [isOpen, setOpen] = useState(false);
  const search = { search: text.trim(), start: 0, limit: MAX_GROUPS };
  const found = useCall('groups.list', isOpen ? search : null, { keepPrevious: true });
  const groups = found.data?.groups.map(({ id }) => id);
  const hasFiles = useCan('files.seek');
  const { connection } = useSource();
  const screens = isFolder(overview) ? FOLDER_SCREENS : connection ? REMOTE_SCREENS : CLUSTER_SCREENS;

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      if (event.key.toLowerCase() !== 'k' || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      input.current?.focus();
    }
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);

  function leave(): void {
    focusScreen();
    if (cameFrom.current instanceof HTMLElement) cameFrom.current.focus();
  }

  return (
    <Command className="go-to" label="Go to" shouldFilter={false} vimBindings={false} loop>
      <Command.Input
        ref={input}
        className="input"
        placeholder="Go to a topic, group or orders-2@2490"
        title="Go to any screen. F6 moves between the panes of one."
        value={text}
        onValueChange={setText}
        onFocus={({ relatedTarget }) => {
          cameFrom.current = relatedTarget;
          setOpen(true);
        }}
        onBlur={() => {
          setOpen(false);
          setText('');
        }}
        onKeyDown={(event) => event.key === 'Escape' && leave()}
      />
      <kbd className="muted">{SHORTCUT}</kbd>
      {/* A press must not blur the input, which would close the list before the click. */}
      <Command.List className="popover" hidden={!isOpen} onMouseDown={(event) => event.preventDefault()}>
        {isOpen && (
          <>
            <Command.Empty className="muted">
              Nothing matches. Try a topic, a group, <code>topic-2</code> or <code>topic-2@offset</code>.
            </Command.Empty>
            {findDestinations(text, overview.topics, groups, screens)
              .filter(({ place }) => hasFiles || place.screen !== 'files')
              .map(({ label, hint, place }) => (
                <Command.Item
                  key={pathOf(place)}
                  value={pathOf(place)}
                  className="option"
                  onSelect={() => {
                    focusScreen();
                    go(place);
                  }}
                >
                  <span className="truncate">{label}</span>
                  <span className="muted push">{hint}</span>
                </Command.Item>
              ))}
          </>
        )}
      </Command.List>
    </Command>
  );
}
