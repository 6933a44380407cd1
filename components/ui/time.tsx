import { formatDay, formatRelative, formatTime } from "@/lib/common/format";

const FORMATS = { relative: formatRelative, day: formatDay, full: formatTime };

/** Hovering gives the exact time, and so does printing, since "2 days ago" means nothing on paper. */
export function Time({ value, format = "relative" }: { value: string | Date; format?: keyof typeof FORMATS }) {
  const exact = formatTime(value);
  return (
    <time
      dateTime={new Date(value).toISOString()}
      title={exact}
      data-exact={exact}
      className="whitespace-nowrap print:after:content-[attr(data-exact)]"
    >
      <span className="print:hidden">{FORMATS[format](value)}</span>
    </time>
  );
}
