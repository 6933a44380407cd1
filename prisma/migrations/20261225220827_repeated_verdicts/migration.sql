-- Repeats are few, and an evaluator's agreement with itself reads only those.
CREATE INDEX verdicts_repeats ON verdicts (evaluator_id, case_id DESC, attempt) WHERE NOT counted AND verdict <> 'error';
