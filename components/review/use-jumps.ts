import { useState, type RefObject } from "react";

/** On a narrow screen the rubrics lie below the case. This goes to one of them, and back to the place in the case. */
export function useJumps(rubrics: RefObject<HTMLElement | null>, property: number) {
  const [place, setPlace] = useState<number | null>(null);
  function leave() {
    const column = rubrics.current!;
    if (place === null || column.getBoundingClientRect().top > innerHeight) setPlace(scrollY);
    return column.children[property]!;
  }
  return {
    toRubric: () => leave().scrollIntoView(),
    toReason() {
      const reason = leave().querySelector("textarea")!;
      reason.focus({ preventScroll: true });
      reason.scrollIntoView({ block: "center" });
    },
    back:
      place !== null &&
      (() => {
        scrollTo(0, place);
        setPlace(null);
      }),
  };
}
