package dev.rowferry.agent.dialect.oracle;

import dev.rowferry.agent.dialect.BatchLoader;
import dev.rowferry.agent.dialect.generic.GenericDialect;
import dev.rowferry.agent.dialect.generic.JarSessions;
import java.util.Map;

/** Oracle 12.2 or later, with a Unicode character set. */
public final class OracleDialect extends GenericDialect {
  public OracleDialect() {
    super(
        "oracle",
        new JarSessions(Map.of()),
        new OracleTypes(),
        new OracleStatements(),
        BatchLoader.WHOLE_BATCHES);
  }
}
