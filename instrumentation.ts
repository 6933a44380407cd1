export async function register() {
  if (process.env.NEXT_RUNTIME === "nodejs") {
    const { startConsole } = await import("@/lib/server/main/start-console");
    const { answer } = await import("@/app/api/v1/_routes/answer");
    await startConsole(answer);
  }
}
