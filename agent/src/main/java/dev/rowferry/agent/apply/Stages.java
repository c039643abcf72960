package dev.rowferry.agent.apply;

import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.agent.work.Fingerprint;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.row.Column;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.LoggerFactory;

/**
 * The stages of one table. Where making a table would end the transaction, they are ordinary tables
 * that another connection makes, and drops when the transaction is over.
 */
final class Stages {
  private final Session session;
  private final Statements sql;
  private final String suffix;
  private final Set<String> made = new LinkedHashSet<>();

  Stages(Session session, WriterId writer, int number) {
    this.session = session;
    sql = session.sql();
    // The same in each run, which so finds what a killed one left. The position's lock keeps two
    // runs from sharing them.
    suffix =
        sql.hasPrivateStages()
            ? String.valueOf(number)
            : "_" + Fingerprint.of(writer.id(), String.valueOf(number)).substring(0, 16);
  }

  String name(String purpose) {
    return sql.stage("rowferry_" + purpose + suffix);
  }

  /** Returns the statements that the transaction must run to have the stage. */
  List<String> create(String stage, List<Column> columns, List<Column> key) {
    made.add(stage);
    List<String> statements = sql.createStage(stage, columns, key);
    if (sql.hasPrivateStages()) {
      return statements;
    }
    dropIfThere(stage);
    return Session.borrow(
        session.database(),
        "make the stage " + stage,
        other -> {
          other.execute(statements);
          return List.of();
        });
  }

  /** What the transaction runs last. */
  List<String> drop() {
    return sql.hasPrivateStages() ? made.stream().map(sql::dropStage).toList() : List.of();
  }

  void afterTransaction() {
    if (!sql.hasPrivateStages()) {
      made.forEach(this::dropIfThere);
    }
  }

  private void dropIfThere(String stage) {
    try {
      Session.borrow(
          session.database(), "drop " + stage, other -> other.execute(sql.dropStage(stage)));
    } catch (Failure e) {
      LoggerFactory.getLogger(Stages.class).debug("No stage was dropped", e);
    }
  }
}
