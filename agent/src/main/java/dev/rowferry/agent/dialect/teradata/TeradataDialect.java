package dev.rowferry.agent.dialect.teradata;

import dev.rowferry.agent.dialect.BatchLoader;
import dev.rowferry.agent.dialect.generic.GenericDialect;
import dev.rowferry.agent.dialect.generic.JarSessions;
import java.util.Map;

/** Teradata, in ANSI mode: its own mode cuts text without an error. */
public final class TeradataDialect extends GenericDialect {
  public TeradataDialect() {
    super(
        "teradata",
        new JarSessions(Map.of("TMODE", "ANSI", "CHARSET", "UTF8")),
        new TeradataTypes(),
        new TeradataStatements(),
        BatchLoader.WHOLE_BATCHES);
  }
}
