package dev.rowferry.agent.dialect.sqlite;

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
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** No statement changes a type or a key, so the table is made again from its own edited text. */
final class SqliteAlterations extends Alterations {
  private static final Set<SqlTokens.Syntax> SYNTAX = new SqliteIncrements().syntax();
  private static final String HOLD = "temp.rowferry_rebuild";
  private static final Pattern KEY_CLAUSE =
      Pattern.compile(
          "(?i)primary\\s+key(\\s+(asc|desc))?(\\s+on\\s+conflict\\s+\\w+)?(\\s+autoincrement)?");

  SqliteAlterations(Connection connection, Statements sql) {
    super(connection, sql);
  }

  @Override
  public void alterColumn(CatalogTable table, Column from, Column to) throws SQLException {
    if (!from.type().equals(to.type())) {
      String create = definitions(table, "type = 'table'").get(0);
      TableText text = new TableText(create, SYNTAX);
      List<Token> column = text.column(from.name());
      int rest =
          text.afterType(
              column,
              "constraint",
              "primary",
              "not",
              "null",
              "unique",
              "check",
              "default",
              "collate",
              "references");
      rebuild(
          table,
          create.substring(0, column.get(0).end())
              + " "
              + to.nativeType()
              + create.substring(column.get(rest - 1).end()));
    }
    if (to.nullable() && !from.nullable()) {
      super.alterColumn(table, from, to);
    }
  }

  @Override
  public void replaceKey(CatalogTable table, List<String> key) throws SQLException {
    String create = definitions(table, "type = 'table'").get(0);
    TableText text = new TableText(create, SYNTAX);
    List<List<Token>> items = text.items();
    int end = text.end(items.get(items.size() - 1));
    StringBuilder edited = new StringBuilder(create.substring(0, end));
    for (int n = 0; n < items.size(); n++) {
      List<Token> item = items.get(n);
      int at =
          IntStream.range(0, item.size())
              .filter(i -> item.get(i).is("primary"))
              .findFirst()
              .orElse(-1);
      if (at == 0 || (at == 2 && item.get(0).is("constraint"))) {
        edited.delete(text.end(items.get(n - 1)), text.end(item));
      } else if (at > 0) {
        Matcher clause = KEY_CLAUSE.matcher(create).region(item.get(at).start(), end);
        edited.delete(
            item.get(at).start(), clause.lookingAt() ? clause.end() : item.get(at + 1).end());
      }
    }
    String options = create.substring(end);
    rebuild(
        table,
        key.isEmpty()
            ? edited + options.replaceFirst("(?i),\\s*without\\s+rowid|without\\s+rowid\\s*,?", "")
            : edited + ",\n  PRIMARY KEY (" + sql.names(key) + ")" + options);
  }

  private List<String> definitions(CatalogTable table, String condition) throws SQLException {
    return Jdbc.strings(
        connection,
        "SELECT sql FROM main.sqlite_master WHERE tbl_name = ? COLLATE NOCASE AND sql IS NOT NULL AND "
            + condition,
        table.name().name());
  }

  // Writers run with foreign keys off, so dropping the table touches no other.
  private void rebuild(CatalogTable table, String create) throws SQLException {
    String name = sql.table(table.name());
    String columns =
        sql.names(
            table.columnNames().stream().filter(c -> !table.generated().contains(c)).toList());
    List<String> indexesAndTriggers = definitions(table, "type <> 'table'");
    List<String> numbered =
        SqlTokens.of(create, SYNTAX).stream().anyMatch(token -> token.is("autoincrement"))
            ? Jdbc.strings(
                connection, "SELECT seq FROM sqlite_sequence WHERE name = ?", table.name().name())
            : List.of();
    Jdbc.execute(
        connection,
        List.of(
            "CREATE TABLE " + HOLD + " AS SELECT " + columns + " FROM " + name,
            "DROP TABLE " + name,
            create,
            sql.insertInto() + " " + name + " (" + columns + ") SELECT * FROM " + HOLD,
            "DROP TABLE " + HOLD));
    Jdbc.execute(connection, indexesAndTriggers);
    for (String last : numbered) {
      Jdbc.update(
          connection,
          "UPDATE sqlite_sequence SET seq = ? WHERE name = ?",
          Long.parseLong(last),
          table.name().name());
    }
  }
}
