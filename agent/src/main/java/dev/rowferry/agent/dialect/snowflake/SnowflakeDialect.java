package dev.rowferry.agent.dialect.snowflake;

import dev.rowferry.agent.dialect.BatchLoader;
import dev.rowferry.agent.dialect.generic.GenericDialect;
import dev.rowferry.agent.dialect.generic.JarSessions;
import java.util.Map;

public final class SnowflakeDialect extends GenericDialect {
  // The driver's other format needs access to the JVM's internals. The default zone is
  // California's.
  private static final Map<String, String> REQUIRED =
      Map.of("JDBC_QUERY_RESULT_FORMAT", "JSON", "TIMEZONE", "UTC");

  public SnowflakeDialect() {
    super(
        "snowflake",
        new JarSessions(REQUIRED),
        new SnowflakeTypes(),
        new SnowflakeStatements(),
        BatchLoader.WHOLE_BATCHES);
  }
}
