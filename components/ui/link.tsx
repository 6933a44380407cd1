import NextLink from "next/link";
import type { ComponentProps } from "react";

/** Nearly every number is a link, and by default Next would ask the server for each one that comes into view. */
export function Link(props: ComponentProps<typeof NextLink>) {
  return <NextLink prefetch={false} {...props} />;
}
