import clsx from "clsx";
import { MapPin } from "lucide-react";
import { POSITIONS } from "@/components/ui/position-badge";
import { formatDay } from "@/lib/common/format";
import { AT_POSITION, positionTitle } from "@/lib/rules/plain-names";
import { positionSchema } from "@/lib/schemas/declaration";
import type { TaskState } from "@/lib/schemas/task-state";

export type Place = TaskState["positions"][number];

/** The four steps of autonomy, with the one on which a scope stands. */
export function PositionSteps({ place }: { place: Place }) {
  const rank = positionSchema.options.indexOf(place.position);
  return (
    <ol aria-label="Steps of autonomy" className="grid gap-2 sm:grid-cols-2 xl:grid-cols-4">
      {positionSchema.options.map((position, step) => {
        const { icon: Icon } = POSITIONS[position];
        return (
          <li
            key={position}
            aria-current={step === rank ? "step" : undefined}
            className={clsx(
              "rounded-lg border px-3 py-2.5",
              step === rank && "border-accent bg-accent-soft",
              step > rank && "border-line-strong border-dashed",
            )}
          >
            <div className="flex items-center gap-2 font-semibold">
              <Icon aria-hidden className={clsx("size-4 shrink-0", step === rank ? "text-accent" : "text-muted")} />
              {positionTitle(position)}
            </div>
            <p className="text-muted mt-0.5 text-xs">{AT_POSITION[position]}</p>
            {step === rank && (
              <p className="text-accent mt-1.5 flex items-center gap-1 text-xs font-medium">
                <MapPin aria-hidden className="size-3" />
                Here since {formatDay(place.since)}
              </p>
            )}
          </li>
        );
      })}
    </ol>
  );
}
