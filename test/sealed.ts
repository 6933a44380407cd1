/** The labelled cases of a task with their gold and whether it is sealed, straight from the store. */
export const labelledCases = (app, name) => app.db.query`
  SELECT c.id AS "caseId", c.external_id AS id, g.state,
    EXISTS (SELECT FROM seals s WHERE s.case_id = c.id AND s.unsealed_at IS NULL) AS sealed
  FROM cases c JOIN tasks t ON t.id = c.task_id JOIN gold g ON g.case_id = c.id WHERE t.name = ${name} ORDER BY c.id`;
