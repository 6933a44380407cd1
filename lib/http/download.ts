import { isCancelled } from "@/lib/server/platform/db/cancellation";
import type { Download } from "@/lib/server/platform/downloads/formats";
import { log } from "@/lib/server/platform/log/log";

/** Sends a file as it is made. If making it fails, the connection breaks, so that no part passes for the whole. */
export const downloadWriter = (mediaTypes: string[]) => ({
  mediaTypes,
  write({ name, mediaType, chunks }: Download) {
    const source = chunks[Symbol.asyncIterator]();
    const body = new ReadableStream<Uint8Array>({
      async pull(controller) {
        const next = await source.next().catch((err: unknown) => {
          if (!isCancelled()) log.error({ err }, "A download failed");
          throw err;
        });
        if (next.done) controller.close();
        else controller.enqueue(typeof next.value === "string" ? Buffer.from(next.value) : next.value);
      },
      cancel: async () => void (await source.return?.()),
    });
    const disposition = `attachment; filename="${name}"`;
    return new Response(body, {
      headers: { "content-type": mediaType, "content-disposition": disposition, "cache-control": "no-store" },
    });
  },
});
