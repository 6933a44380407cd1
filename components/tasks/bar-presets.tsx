import { RadioCards } from "@/components/ui/choice";

export type Bars = { minTpr: string; minTnr: string };

const PRESETS = [
  { value: "costly", label: "Rare and costly", why: "A miss is worse than a false alarm.", minTpr: "95", minTnr: "70" },
  { value: "balanced", label: "Balanced", why: "Both mistakes cost about the same.", minTpr: "80", minTnr: "80" },
  {
    value: "cheap",
    label: "Common and cheap",
    why: "False alarms are the greater burden.",
    minTpr: "70",
    minTnr: "95",
  },
];

/** Offers the two bars by what a failure costs. Bars typed by hand leave all three unchosen. */
export function BarPresets({ bars, onChange }: { bars: Bars; onChange: (bars: Bars) => void }) {
  return (
    <RadioCards
      label="What are failures of this task like?"
      className="md:grid-cols-3"
      options={PRESETS.map(({ value, label, why, minTpr, minTnr }) => ({
        value,
        label,
        description: `${why} Catch ${minTpr}% of failures, pass ${minTnr}% of good work.`,
      }))}
      value={PRESETS.find(({ minTpr, minTnr }) => minTpr === bars.minTpr && minTnr === bars.minTnr)?.value}
      onChange={(value) => {
        const { minTpr, minTnr } = PRESETS.find((preset) => preset.value === value)!;
        onChange({ minTpr, minTnr });
      }}
    />
  );
}
