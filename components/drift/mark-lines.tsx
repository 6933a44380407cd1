import { DefaultZIndexes, usePlotArea, ZIndexLayer } from "recharts";
import { DAY_MS } from "@/lib/common/time";
import type { Mark, Span } from "@/lib/schemas/trend";
import { holds, markedDays } from "./look";

/** A number needs this many pixels. One that would touch the last is left out, unless it is an alarm's. */
const NUMBER_WIDTH = 16;

/** Where the middle of a day lies, as a share of the time axis. */
function placeOf(spans: Span[], day: string) {
  const at = spans.findIndex((span) => holds(span, day));
  if (at < 0) return null;
  const daysTo = (last: string) => (Date.parse(last) - Date.parse(spans[at]!.from)) / DAY_MS;
  return (at + (daysTo(day) + 0.5) / (daysTo(spans[at]!.to) + 1)) / spans.length;
}

/** The numbered days on a chart, as one layer. Each ReferenceLine would have the whole chart laid out again. */
export function MarkLines({ marks, spans }: { marks: Mark[]; spans: Span[] }) {
  const area = usePlotArea();
  if (!area) return null;
  const lines = [];
  let lastNumberAt = -Infinity;
  for (const [at, day] of markedDays(marks).entries()) {
    const place = placeOf(spans, day);
    if (place === null) continue;
    const x = area.x + place * area.width;
    const isAlarm = marks.some((mark) => mark.day === day && mark.kind === "alarm");
    const color = isAlarm ? "var(--color-bad)" : "var(--color-muted)";
    const isNumbered = isAlarm || x - lastNumberAt >= NUMBER_WIDTH;
    if (isNumbered) lastNumberAt = x;
    lines.push(
      <g key={day}>
        <line
          data-mark={day}
          x1={x}
          x2={x}
          y1={area.y}
          y2={area.y + area.height}
          stroke={color}
          strokeDasharray={isAlarm ? undefined : "2 3"}
        />
        {isNumbered && (
          <text x={x} y={area.y - 5} textAnchor="middle" fill={color} fontSize={11} fontWeight={600}>
            {at + 1}
          </text>
        )}
      </g>,
    );
  }
  return <ZIndexLayer zIndex={DefaultZIndexes.line}>{lines}</ZIndexLayer>;
}
