import { groupBy } from "@/lib/common/collections";
import { DAY_MS, utcDay } from "@/lib/common/time";
import type { Span } from "@/lib/schemas/trend";

const MAX_SPANS = 120;
/** A day, a week, then whole numbers of weeks up to ten years. */
const STEPS = [1, 7, 14, 28, 91, 364, 3640];
/** 5 January 1970 was a Monday, so weeks start on one. */
const MONDAY = 4;

const dayNumber = (day: string) => Date.parse(day) / DAY_MS;

/** A range of days cut into even spans, with none left out, so that a gap in the data shows as a gap. */
export class TimeAxis {
  readonly step: number;
  readonly spans: Span[];
  private readonly start: number;

  /** It takes a longer step than `least` if there would be too many spans to draw. */
  constructor({ from, to }: Span, least = 1) {
    const [first, last] = [dayNumber(from), dayNumber(to)];
    const step = STEPS.find((it) => it >= least && (last - first) / it < MAX_SPANS) ?? STEPS.at(-1)!;
    const start = Math.floor((first - MONDAY) / step) * step + MONDAY;
    [this.step, this.start] = [step, start];
    this.spans = Array.from({ length: Math.floor((last - start) / step) + 1 }, (_, at) => ({
      from: utcDay(Math.max(first, start + at * step) * DAY_MS),
      to: utcDay(Math.min(last, start + (at + 1) * step - 1) * DAY_MS),
    }));
  }

  /** The index of the span in which a time falls. */
  spanAt(time: number) {
    return Math.floor((time / DAY_MS - this.start) / this.step);
  }

  /** One point for each span, from the items whose time falls in it. */
  plot<Item, Point>(items: Item[], timeOf: (item: Item) => number, point: (items: Item[], span: Span) => Point) {
    const groups = groupBy(items, (item) => this.spanAt(timeOf(item)));
    return this.spans.map((span, at) => point(groups.get(at) ?? [], span));
  }
}
