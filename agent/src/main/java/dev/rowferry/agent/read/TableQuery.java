package dev.rowferry.agent.read;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.dialect.Sql;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.agent.plan.Join;
import dev.rowferry.agent.plan.Selection;
import dev.rowferry.proto.job.SourceTable;
import dev.rowferry.store.row.Column;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The statements that read one table of a job.
 *
 * @param query the user's own, if the table has one
 * @param from what to select from: the table, or the query as a subquery
 */
record TableQuery(Statements statements, @Nullable Sql query, Sql from, @Nullable Sql where) {
  static TableQuery of(Selection selection, Statements statements) {
    SourceTable options = selection.options();
    Sql query =
        options.query() == null ? null : Sql.of(options.query().strip().replaceFirst(";$", ""));
    return new TableQuery(
        statements,
        query,
        query == null
            ? Sql.of(statements.table(requireNonNull(selection.table())))
            : statements.subquery(query),
        options.where() == null ? null : Sql.of(options.where()));
  }

  /** The same over joined tables. The user's condition goes inside, where they have their names. */
  TableQuery over(Join join) {
    Sql joined =
        where == null ? Sql.of(join.select()) : where.between(join.select() + " WHERE (", "\n)");
    return new TableQuery(statements, joined, statements.subquery(joined), null);
  }

  /** Every column of every row. */
  Sql all(List<Column> columns) {
    return query != null && where == null
        ? statements.selectAll(columns, query)
        : select(columns, null);
  }

  /** Every column of the first rows. */
  Sql first(List<Column> columns, int rows) {
    Sql all = select(columns, null);
    // NUL is in no statement, so it can hold the values' places.
    String limited = statements.limit(all.text(value -> "\0"), rows);
    return new Sql(List.of(limited.split("\0", -1)), all.values());
  }

  /** These columns, of the rows that also meet the condition if there is one. */
  Sql select(List<Column> columns, @Nullable Sql condition) {
    Sql.Builder sql = Sql.builder().add(statements.select(columns, from));
    String joint = " WHERE (";
    for (Sql part : Arrays.asList(where, condition)) {
      if (part != null) {
        // The line break ends a trailing comment.
        sql.add(joint).add(part).add("\n)");
        joint = " AND (";
      }
    }
    return sql.build();
  }
}
