import { LIMITS } from "@/lib/common/limits";
import { isProblem, tooLarge } from "@/lib/common/problem";
import { FileFault } from "../row";
import { isGeneration, readCase, type TracedCase } from "./read-case";
import { isEvaluation, readEvaluation, type TracedEvaluation } from "./read-evaluation";
import { observations, type Signal } from "./records";

const MOST_MESSAGES = 5;
const NO_MESSAGES =
  "Some GenAI spans hold no input and output messages. Unless an event brings those, they make no case: turn on content capture.";

/** What the sender is told: which of its spans or log records were refused, wholly or in part, and why. */
export class Receipt {
  private readonly items = new Set<number>();
  private readonly messages = new Set<string>();

  warn(message: string) {
    if (this.messages.size < MOST_MESSAGES) this.messages.add(message);
  }

  reject(item: number, message: string) {
    this.items.add(item);
    this.warn(message);
  }

  /** The items for which `take` gives a value. One for which it throws a refusal is rejected. */
  sift<Item extends { item: number }, Taken>(items: Item[], take: (item: Item) => Taken): Taken[] {
    return items.flatMap((item) => {
      try {
        return [take(item)];
      } catch (error) {
        if (!(error instanceof FileFault) && !isProblem(error)) throw error;
        this.reject(item.item, error.message);
        return [];
      }
    });
  }

  /** Null if there is nothing to tell. */
  get partialSuccess() {
    const errorMessage = [...this.messages].join(" ").toWellFormed();
    return errorMessage ? { rejected: this.items.size, errorMessage } : null;
  }
}

export type Telemetry = { cases: TracedCase[]; evaluations: TracedEvaluation[]; receipt: Receipt };

/** The cases and evaluations in an export request. Whatever is not about GenAI is passed over. */
export function readTelemetry(signal: Signal, request: unknown): Telemetry {
  const telemetry: Telemetry = { cases: [], evaluations: [], receipt: new Receipt() };
  const { cases, evaluations, receipt } = telemetry;
  const [withCase, without] = [new Set<number>(), new Set<number>()];
  for (const seen of observations(signal, request)) {
    const [found] = receipt.sift([seen], readCase);
    if (found) cases.push(found);
    if (found !== null) withCase.add(seen.item);
    else if (isGeneration(seen) && !isEvaluation(seen)) without.add(seen.item);
    if (isEvaluation(seen)) evaluations.push(...receipt.sift([seen], () => readEvaluation(seen, Boolean(found))));
    refuseTooMany(cases, LIMITS.casesPerRequest, "cases");
    refuseTooMany(evaluations, LIMITS.verdictsPerRequest, "evaluations");
  }
  if ([...without].some((item) => !withCase.has(item))) receipt.warn(NO_MESSAGES);
  return telemetry;
}

function refuseTooMany(items: unknown[], most: number, what: string) {
  if (items.length <= most) return;
  throw tooLarge(`A request may hold ${most.toLocaleString("en")} ${what}. Send smaller batches.`);
}
