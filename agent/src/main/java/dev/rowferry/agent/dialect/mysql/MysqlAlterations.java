package dev.rowferry.agent.dialect.mysql;

import dev.rowferry.agent.dialect.Alterations;
import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.dialect.SqlTokens;
import dev.rowferry.agent.dialect.SqlTokens.Token;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.agent.dialect.TableText;
import dev.rowferry.store.row.Column;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

final class MysqlAlterations extends Alterations {
  private static final List<String> SIZES = List.of("tiny", "", "medium", "long");

  MysqlAlterations(Connection connection, Statements sql) {
    super(connection, sql);
  }

  @Override
  public boolean widens(Column from, Column to) {
    String old = MysqlTypes.base(from.nativeType());
    String next = MysqlTypes.base(to.nativeType());
    if (old.matches("enum|set")) {
      return next.equals(old)
          ? labels(to).containsAll(labels(from)) && labels(to).size() > labels(from).size()
          : to.type().isText();
    }
    return MysqlTypes.isLarge(from)
        && MysqlTypes.isLarge(to)
        && from.type().equals(to.type())
        && size(next) > size(old);
  }

  private static List<String> labels(Column column) {
    return MysqlLimits.members(String.valueOf(column.nativeType()));
  }

  private static int size(String largeType) {
    return SIZES.indexOf(largeType.replaceFirst("text|blob", ""));
  }

  /** MODIFY restates the whole column, so the rest of it is taken from the server's own words. */
  @Override
  public void alterColumn(CatalogTable table, Column from, Column to) throws SQLException {
    String create =
        Jdbc.query(
                connection,
                "SHOW CREATE TABLE " + sql.table(table.name()),
                List.of(),
                row -> row.getString(2))
            .get(0);
    TableText text = new TableText(create, MysqlIncrements.SYNTAX);
    List<Token> old = text.column(from.name());
    StringBuilder rest = new StringBuilder();
    int start =
        text.afterType(old, "default", "on", "auto_increment", "comment", "check", "invisible");
    int done = old.get(start - 1).end();
    for (int i = start; i < old.size(); i++) {
      Token token = old.get(i);
      rest.append(create, done, token.start());
      done = token.end();
      if (token.is("current_timestamp") && to.type().scale() != from.type().scale()) {
        // Its digits must be the column's.
        rest.append("CURRENT_TIMESTAMP(").append(to.type().scale()).append(')');
        if (i + 1 < old.size() && old.get(i + 1).is("(")) {
          i += old.get(i + 2).is(")") ? 2 : 3;
          done = old.get(i).end();
        }
      } else if (token.type() == SqlTokens.Type.STRING
          && old.get(i - 1).is("default")
          && MysqlTypes.isLarge(to)) {
        // The large types take a default only as an expression.
        rest.append('(').append(token.text()).append(')');
      } else {
        rest.append(token.text());
      }
    }
    rest.append(create, done, text.end(old));
    for (String statement : sql.alterColumn(table, from, collatedAsBefore(from, to))) {
      Jdbc.execute(connection, statement + " " + rest);
    }
  }

  @Override
  public void replaceKey(CatalogTable table, List<String> key) throws SQLException {
    List<String> changes = new ArrayList<>();
    if (!table.primaryKey().isEmpty()) {
      changes.add("DROP PRIMARY KEY");
      // A column that numbers itself must lead some index.
      String first = table.primaryKey().get(0);
      if (table.identities().contains(first) && key.indexOf(first) != 0) {
        changes.add("ADD INDEX (" + sql.quote(first) + ")");
      }
    }
    if (!key.isEmpty()) {
      changes.add("ADD PRIMARY KEY (" + sql.names(key) + ")");
    }
    if (!changes.isEmpty()) {
      Jdbc.execute(
          connection, "ALTER TABLE " + sql.table(table.name()) + " " + String.join(", ", changes));
    }
  }
}
