#!/bin/sh
set -eu
cd "$(dirname "$0")"

# --retry covers 429 and 503, and waits as long as Retry-After says.
api() {
  path=$1
  shift
  curl --silent --show-error --fail-with-body --retry 4 --write-out '\n' \
    --header "Authorization: Bearer $TOUCHSTONE_API_KEY" "$@" "${TOUCHSTONE_URL%/}/api/v1$path"
}
stop() { printf '%s\n' "$1" >&2 && exit 1; }

# An import declares the task and its judge. The mapping goes first.
started=$(api /imports --form mapping=@mapping.json --form file=@replies.csv) || stop "$started"
id=$(printf %s "$started" | cut -d '"' -f 4)
while state=$(api "/imports/$id") || stop "$state"; do
  case $state in
    *'"status":"done"'*) break ;;
    *'"status":"failed"'*) stop "$state" ;;
  esac
  sleep 1
done
printf '%s\n' "$state"

api /tasks/example_replies/cases --header 'Content-Type: application/json' --data '{"cases": [{
  "id": "from-curl",
  "input": "Do you ship to Iceland?",
  "output": "Yes, in about five days.",
  "class": "delivery",
  "verdicts": [{"evaluator": "quality:llm_judge:v1", "verdict": "pass", "reason": "Answers the question."}]
}]}'

api /tasks/example_replies/cases/from-curl/gate --request POST

api /tasks/example_replies/calibration
