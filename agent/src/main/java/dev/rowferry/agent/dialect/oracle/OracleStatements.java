package dev.rowferry.agent.dialect.oracle;

import dev.rowferry.agent.dialect.Move;
import dev.rowferry.agent.dialect.generic.StandardStatements;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.TableName;
import java.util.List;

final class OracleStatements extends StandardStatements {
  OracleStatements() {
    super("\"", 128);
  }

  @Override
  public boolean fitsName(String name) {
    return super.fitsName(name) && !name.contains("\"");
  }

  // A schema is a user here, whom only a DBA can make.
  @Override
  public TableName place(TableName table) {
    return TableName.of(table.toString());
  }

  @Override
  protected String retype(String column, String type) {
    return "MODIFY (" + column + " " + type + ")";
  }

  @Override
  protected String allowNull(String column) {
    return "MODIFY (" + column + " NULL)";
  }

  @Override
  protected String equal(String left, String right, Column column) {
    return isLarge(column)
        ? "DBMS_LOB.COMPARE(" + left + ", " + right + ") = 0"
        : super.equal(left, right, column);
  }

  @Override
  public List<String> upsert(Move move) {
    return List.of(plainMerge(exceptKey(move)));
  }
}
