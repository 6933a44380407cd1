import type pg from "pg";
import { Prisma } from "./generated/client";

/** SQL and how to read its result. Making one sends nothing: give it to `run`, or several to `pipeline`. */
export type Statement<Result> = { sql: Prisma.Sql; read: (result: pg.QueryResult) => Result };

/** A tagged template, whose values are sent as parameters, or SQL that is already built. */
export type SqlArguments = [text: TemplateStringsArray, ...values: unknown[]] | [sql: Prisma.Sql];

const toSql = ([text, ...values]: SqlArguments) => ("raw" in text ? Prisma.sql(text, ...values) : text);

/** A statement whose result is its rows. */
export const queryStatement = <Rows>(...sql: SqlArguments): Statement<Rows> => ({
  sql: toSql(sql),
  read: ({ rows }) => rows as Rows,
});

/** A statement whose result is the number of rows that it changed. */
export const executeStatement = (...sql: SqlArguments): Statement<number> => ({
  sql: toSql(sql),
  read: ({ rowCount }) => rowCount ?? 0,
});

export const mapResult = <From, To>({ sql, read }: Statement<From>, change: (result: From) => To): Statement<To> => ({
  sql,
  read: (result) => change(read(result)),
});
