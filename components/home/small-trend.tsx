import { Link } from "@/components/ui/link";
import { formatPercent, formatShortDay } from "@/lib/common/format";
import type { SmallTrend as Points } from "@/lib/schemas/judge-summary";

const [WIDTH, HEIGHT, PAD] = [64, 24, 2.5];
const LINES = [
  { rate: "tnr", name: "passes good work", className: "text-muted", dashes: "2 2" },
  { rate: "tpr", name: "catches failures", className: "text-accent", dashes: undefined },
] as const;

/** Both rates over time. The scale runs from a half to 100%, or from lower if a rate has been, so noise stays small. */
export function SmallTrend({ points, href }: { points: Points; href: string }) {
  if (points.length < 2) return <span className="text-muted text-xs">Too early</span>;
  const floor = Math.min(0.5, ...points.flatMap(({ tpr, tnr }) => [tpr ?? 1, tnr ?? 1]));
  const x = (at: number) => PAD + (at / (points.length - 1)) * (WIDTH - 2 * PAD);
  const y = (share: number) => PAD + ((1 - share) / (1 - floor)) * (HEIGHT - 2 * PAD);
  const lines = LINES.map((line) => ({
    ...line,
    known: points.flatMap((point, at) => (point[line.rate] === null ? [] : { at, share: point[line.rate]! })),
  })).filter(({ known }) => known.length);
  const said = lines.map(
    ({ name, known }) => `${name} ${formatPercent(known[0]!.share)} to ${formatPercent(known.at(-1)!.share)}`,
  );
  const label = `From ${formatShortDay(points[0]!.to)} to ${formatShortDay(points.at(-1)!.to)}: ${said.toReversed().join(", ")}`;
  return (
    <Link href={href} aria-label={label} title={label} className="hover:bg-subtle block w-fit rounded">
      <svg aria-hidden width={WIDTH} height={HEIGHT} fill="none" strokeWidth={1.5} strokeLinejoin="round">
        {lines.map(({ rate, className, dashes, known }) => (
          <g key={rate} className={className}>
            <polyline
              stroke="currentColor"
              strokeDasharray={dashes}
              points={known.map(({ at, share }) => `${x(at)},${y(share)}`).join(" ")}
            />
            <circle fill="currentColor" r={2} cx={x(known.at(-1)!.at)} cy={y(known.at(-1)!.share)} />
          </g>
        ))}
      </svg>
    </Link>
  );
}
