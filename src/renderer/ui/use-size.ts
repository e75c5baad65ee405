import { type RefCallback, useCallback, useState } from 'react';

export interface Measured {
  measure: RefCallback<HTMLElement>;
  /** Both are 0 until the element has been measured. */
  width: number;
  height: number;
}

export function useSize(): Measured {
  const [size, setSize] = useState({ width: 0, height: 0 });
  const measure = useCallback((element: HTMLElement | null) => {
    if (!element) return undefined;
    const observer = new ResizeObserver(() =>
      setSize({ width: element.clientWidth, height: element.clientHeight }),
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return { measure, ...size };
}
