const LOOKERS = "owner governor auditor admin key:read";

/**
 * Who may call each route, written out apart from the permission table so that a slip in either shows.
 * `…` stands for `/tasks/{task}`. A new route fails the grid's test until it is placed here.
 */
export const ACCESS = {
  anyone: `GET /sign-in-options, POST /set-up, POST /password-reset, POST /invitations/read, POST /invitations/accept,
    POST /set-up/read, POST /password-reset/read, GET /openapi.json`,

  "reviewer owner governor auditor admin": `GET /me, PATCH /me, POST /me/password, DELETE /me/sessions, GET /inbox,
    POST /inbox/read`,

  [`${LOOKERS} key:pipeline`]: `GET /archived-tasks, POST …/mendings/preview,
    GET /home, GET /tasks, GET …, GET …/calibration, GET …/agreement, GET …/unconfirmed-fails, GET …/samples,
    GET …/samples/forecast, GET /alerts, GET …/alerts, GET …/traffic, GET …/pass-rate, GET …/trend, GET …/comparison,
    GET …/ranking, GET …/workers, GET …/workers/comparison,
    GET …/health, GET …/telemetry, GET /overview, GET …/rubrics, GET …/rubrics/{ref}/versions, GET …/rubrics/{ref}/calibration,
    GET /mutes, GET …/mutes,
    GET …/runnables, GET …/runnables/{id}, GET …/runnables/{id}/preview,
    GET …/runnables/{id}/training, GET …/runnables/{id}/weights,
    GET …/suites, GET …/suites/{name}/result, GET …/ladder, GET …/governance,
    POST …/motions/preview, GET /motions, GET /motions/{id}, GET /motions/{id}/evidence, GET …/cases/{id}/gate,
    GET …/cases/{id}/operating-records, GET /ledger, GET /ledger/verify, GET /metrics, GET /retention,
    GET …/example-judges, GET …/test-set, GET …/progress`,

  [`${LOOKERS} key:pipeline key:evaluator`]: `GET /cases, GET …/cases, GET …/cases/{id}, GET …/case-count, GET …/search-index, GET …/export`,

  [`${LOOKERS} key:pipeline key:import`]: `GET /imports, GET /imports/{id}, GET /imports/{id}/undo`,

  [LOOKERS]: `GET …/mistakes, GET …/label-sources, POST …/voids/preview, GET …/runnables/{id}/comparison, GET …/paa,
    GET …/runnables/{id}/trial, GET …/runnables/{id}/mistakes, GET …/runnables/{id}/improvement,
    GET …/failure-modes, GET …/hand-picked, GET …/tags, GET …/cases/{id}/notes,
    GET /ledger/bundle`,

  "owner key:worker key:pipeline": `POST …/cases, POST …/gate, POST …/cases/{id}/gate`,

  "owner key:evaluator key:pipeline": `POST …/verdicts, GET …/evaluators/{key}/waiting`,

  "owner key:worker key:evaluator key:pipeline": `POST …/otlp/v1/traces, POST …/otlp/v1/logs`,

  "owner key:pipeline key:import": `POST /imports, POST /imports/{id}/undo, POST /imports/preview, POST …/paa`,

  owner: `POST …/archive, DELETE …/archive, POST …/deletion, POST …/retirements, POST …/class-merges,
    POST …/samples/{id}/take-back, POST /demo, DELETE /demo, POST /tasks, PATCH …/policy, POST …/evaluators, POST …/rubrics, POST …/next-step, POST …/suites,
    POST /starter-tasks,
    POST …/tags, POST …/tag-renames, POST …/cases/{id}/notes, DELETE …/cases/{id}/notes/{note}, POST …/properties,
    POST …/failure-modes/proposals,
    POST …/suites/{name}/retirement, POST …/regressions, GET /models, POST …/runnables, PATCH …/runnables/{id},
    GET …/runnables/{id}/estimate, POST …/runnables/{id}/run, DELETE …/runnables/{id}/run,
    GET /disputes, POST …/runnables/{id}/registration, POST …/motions, POST /motions/{id}/withdrawal, POST …/monitor,
    POST …/attestations, PUT …/evaluators/{key}/mute, DELETE …/evaluators/{key}/mute,
    POST …/alerts/{alert}/problem/acknowledgement,
    POST …/prompt/preview, POST …/prompt/try, POST …/runnables/{id}/improvement, DELETE …/runnables/{id}/improvement,
    POST …/runnables/{id}/training, DELETE …/runnables/{id}/training,
    GET …/runnables/{id}/unsure, GET …/training-offers,
    POST …/alerts/{alert}/acknowledgement, POST …/reviews, POST …/samples, POST …/handpicks, POST …/budgets,
    DELETE …/budgets/{id}, GET …/review/classes, PUT …/review/classes, POST …/cases/{id}/adjudication,
    POST …/cases/{id}/challenge, POST …/majority-ruling, POST …/majority-ruling/preview, POST …/voids`,

  "owner governor": `POST …/demotions, POST …/fallbacks`,

  governor: `POST /motions/{id}/votes`,

  reviewer: `POST /review/next, GET /review/queues, GET /review/history, POST /review/restore-skipped,
    GET /review/{assignment}, GET /review/{assignment}/examples, POST /review/{assignment}/label,
    POST /review/{assignment}/undo, POST /review/{assignment}/renew, POST /review/{assignment}/skip,
    POST /review/{assignment}/release, GET …/review/tags`,

  admin: `GET /people, PATCH /people/{id}, DELETE /people/{id}, POST /people/{id}/password-reset, GET /invitations,
    POST /invitations, DELETE /invitations/{id}, GET /keys, POST /keys, DELETE /keys/{id}, GET /endpoints,
    POST /endpoints, PUT /endpoints/{id}, DELETE /endpoints/{id}, POST /endpoints/{id}/test, GET /webhooks,
    POST /webhooks, DELETE /webhooks/{webhook}, POST /webhooks/{webhook}/test, GET /webhooks/{webhook}/deliveries,
    POST /webhooks/{webhook}/deliveries/{delivery}/resend, POST …/erasures, PUT …/retention, GET /lanes,
    POST /webhooks/{webhook}/enable`,
};
