import type { IncomingMessage, Server } from "node:http";
import type { Socket } from "node:net";

/**
 * An upload may be refused before its body has arrived, and its sender may then go quiet. Node never counts that
 * connection as idle, so a stop would wait for it. The function returned closes such connections.
 */
export function watchRefusedUploads(server: Server): () => void {
  const answeredEarly = new Map<Socket, IncomingMessage>();
  server.on("request", (incoming, outgoing) => {
    const { socket } = incoming;
    outgoing.once("finish", () => {
      if (incoming.complete || socket.destroyed) return;
      if (!answeredEarly.has(socket)) socket.once("close", () => answeredEarly.delete(socket));
      answeredEarly.set(socket, incoming);
    });
  });
  return () => {
    for (const [socket, incoming] of answeredEarly) if (!incoming.complete) socket.destroy();
  };
}
