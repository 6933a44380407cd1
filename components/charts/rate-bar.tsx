import clsx from "clsx";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { TONE_TEXT, type Tone } from "@/components/ui/tone";
import { formatBar, formatInterval, formatPercent, formatRate, NO_DATA, type RateLike } from "@/lib/common/format";

interface RateBarProps {
  rate: RateLike | null | undefined;
  /** The threshold, drawn as a tick. */
  bar?: number;
  /** The threshold is a cap: lower is better. */
  cap?: boolean;
  /** With a label the rate is a headline; without, it fits a table's cell. */
  label?: ReactNode;
  /** The cases behind the rate. */
  href?: string;
  tone?: Tone;
  digits?: number;
  /** Where the line of a table's cell starts, if not at 0. Give every row the same, from `floorFor`. */
  floor?: number;
}

/** High rates differ by too little to see on a line from 0, so where all are high it starts at a half. */
export const floorFor = (shares: (number | null)[]) => (shares.every((share) => (share ?? 1) >= 0.55) ? 0.5 : 0);

/** For a table's column of rates. A line shortens, then goes under its figures, so that long text elsewhere has room. */
export const RATE_COLUMN = "w-1/4 sm:*:data-rate-bar:flex-wrap sm:*:data-rate-bar:gap-y-0 sm:**:[[role=img]]:min-w-10";

/** Only an interval wholly on the wrong side is coloured: to meet a bar takes a stricter test than clearing it. */
function toneOf({ rate, bar, cap }: RateBarProps): Tone {
  if (bar === undefined || rate?.lower == null || rate.upper === null) return "accent";
  return (cap ? rate.lower > bar : rate.upper < bar) ? "bad" : "accent";
}

function Track(props: RateBarProps) {
  const { rate, bar, cap, tone = toneOf(props), digits, floor = 0 } = props;
  const at = (value: number) => `${Math.max(0, (value - floor) / (1 - floor)) * 100}%`;
  const threshold = bar === undefined ? "" : `, against a ${cap ? "cap" : "bar"} of ${formatBar(bar)}`;
  return (
    <div
      role="img"
      aria-label={formatRate(rate, digits, bar) + threshold}
      className={clsx("relative h-4 min-w-20 flex-1", TONE_TEXT[tone])}
    >
      <div className="bg-line absolute inset-x-0 top-1.5 h-1 rounded-full" />
      {bar !== undefined && <div className="bg-fg absolute h-4 w-[1.5px] -translate-x-1/2" style={{ left: at(bar) }} />}
      {rate?.estimate != null && (
        <>
          <div
            className="absolute top-1 h-2 rounded-full bg-current opacity-35"
            style={{ left: at(rate.lower ?? rate.estimate), right: `calc(100% - ${at(rate.upper ?? rate.estimate)})` }}
          />
          <div
            className="absolute top-1 size-2 -translate-x-1/2 rounded-full bg-current"
            style={{ left: at(rate.estimate) }}
          />
        </>
      )}
    </div>
  );
}

/** A rate as a dot, its interval as a band, and the bar it must clear as a tick. */
export function RateBar(props: RateBarProps) {
  const { rate, bar, cap, label, href, digits } = props;
  const figures =
    rate?.estimate == null ? (
      <span className={clsx("text-muted", label && "text-lg leading-8")}>{NO_DATA}</span>
    ) : (
      <>
        <span className={clsx("font-semibold whitespace-nowrap", label && "mr-1 text-2xl tracking-tight")}>
          {formatPercent(rate.estimate, digits, bar)}
        </span>{" "}
        <span className={clsx("text-muted whitespace-nowrap", !label && "text-xs")}>
          {formatInterval(rate, digits, bar)}
        </span>
      </>
    );
  const value = (
    <div className={clsx("whitespace-normal tabular-nums", !label && "w-26 min-w-min shrink-0")}>
      {href ? (
        <Link href={href} className="decoration-line-strong underline-offset-4 hover:underline">
          {figures}
        </Link>
      ) : (
        figures
      )}
    </div>
  );
  if (!label) {
    return (
      <div data-rate-bar className="flex items-center gap-2">
        {value}
        <Track {...props} />
      </div>
    );
  }
  const place = bar ?? 0;
  return (
    <div className="min-w-0">
      <div className="text-muted text-xs font-medium">{label}</div>
      {value}
      <div className="mt-1.5">
        <Track {...props} />
      </div>
      <div aria-hidden className="text-muted relative flex h-4.5 justify-between text-xs tabular-nums">
        <span>{(bar === undefined || place > 0.25) && "0%"}</span>
        {bar !== undefined && (
          <span
            className="text-fg absolute whitespace-nowrap"
            style={{ left: `${place * 100}%`, translate: place < 0.08 ? "-10%" : place > 0.92 ? "-90%" : "-50%" }}
          >
            {cap ? "cap" : "bar"} {formatBar(bar)}
          </span>
        )}
        <span>{place < 0.75 && "100%"}</span>
      </div>
    </div>
  );
}
