import { answer } from "../_routes/answer";

// For `next dev`. `touchstone serve` calls `answer` itself.
export { answer as DELETE, answer as GET, answer as PATCH, answer as POST, answer as PUT };
