import './scroll.css';
import { type HTMLAttributes, type PointerEvent, type ReactNode, useState } from 'react';
import { clamp } from '../../text/numbers.ts';
import type { Scroll } from './use-row-scroll.ts';

const MIN_THUMB_HEIGHT = 28;
const LINE_HEIGHT = 20;

interface Props extends HTMLAttributes<HTMLDivElement> {
  scroll: Scroll;
}

/**
 * A viewport with a scrollbar of its own. Browsers cap an element's height near 33 million pixels,
 * which a segment's rows exceed; here the wheel moves by pixels and the thumb spans any length.
 */
export function ScrollArea({ scroll, children, ...rows }: Props): ReactNode {
  const { measure, shift, share, scrollBy } = scroll;
  return (
    <div
      ref={measure}
      className="scroll-area"
      onPointerMove={({ pointerType, movementY }) => {
        if (pointerType === 'touch') scrollBy(-movementY);
      }}
      onWheel={({ deltaY, deltaMode, ctrlKey }) => {
        if (!ctrlKey) scrollBy(deltaMode === WheelEvent.DOM_DELTA_PIXEL ? deltaY : deltaY * LINE_HEIGHT);
      }}
    >
      <div {...rows} style={{ ...rows.style, translate: `0 ${-shift}px` }}>
        {children}
      </div>
      {share < 1 && <Scrollbar scroll={scroll} />}
    </div>
  );
}

function Scrollbar({ scroll }: { scroll: Scroll }): ReactNode {
  // While it is held, the thumb follows the pointer, however late the rows come.
  const [drag, setDrag] = useState<{ grip: number; fraction: number } | null>(null);
  const fraction = drag?.fraction ?? scroll.fraction;

  function dragTo(event: PointerEvent<HTMLElement>, heldGrip?: number): void {
    const track = event.currentTarget.getBoundingClientRect();
    const thumbHeight = Math.max(MIN_THUMB_HEIGHT, scroll.share * track.height);
    const travel = track.height - thumbHeight;
    const y = event.clientY - track.top;
    const isOnThumb = event.target !== event.currentTarget;
    const grip = heldGrip ?? (isOnThumb ? y - fraction * travel : thumbHeight / 2);
    const next = clamp((y - grip) / travel, 0, 1);
    setDrag({ grip, fraction: next });
    if (heldGrip !== undefined || !isOnThumb) scroll.scrollTo(next);
  }

  return (
    <div
      className="scrollbar"
      // It is for the pointer. The list has the keys, and tells its rows' numbers.
      aria-hidden
      onPointerDown={(event) => {
        if (event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        dragTo(event);
      }}
      onPointerMove={(event) => {
        event.stopPropagation();
        if (drag) dragTo(event, drag.grip);
      }}
      onLostPointerCapture={() => setDrag(null)}
    >
      <div
        style={{
          height: `max(${MIN_THUMB_HEIGHT}px, ${scroll.share * 100}%)`,
          top: `${fraction * 100}%`,
          translate: `0 ${-fraction * 100}%`,
        }}
      />
    </div>
  );
}
