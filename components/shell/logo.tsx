import Image from "next/image";

export function Logo() {
  return (
    <span className="inline-flex items-center gap-2 text-base font-semibold tracking-tight">
      <Image src="/icon.svg" alt="" width={22} height={22} className="rounded-md dark:ring dark:ring-white/15" />
      Touchstone
    </span>
  );
}
