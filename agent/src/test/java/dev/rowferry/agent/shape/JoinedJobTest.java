package dev.rowferry.agent.shape;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.agent.run.Ferry;
import dev.rowferry.agent.run.RunReport;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.testing.Engine;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JoinedJobTest {
  @TempDir Path home;

  private Ferry events(Engine engine) {
    Ferry ferry = new Ferry(engine, Engine.SQLITE, home);
    ferry.source.execute(
        "CREATE TABLE city (code INTEGER PRIMARY KEY, country VARCHAR(9))",
        "CREATE TABLE venue (id INTEGER PRIMARY KEY, name VARCHAR(9), town INTEGER, FOREIGN KEY (town) REFERENCES city (code))",
        "CREATE TABLE event (id INTEGER PRIMARY KEY, name VARCHAR(9), venue_id INTEGER, FOREIGN KEY (venue_id) REFERENCES venue (id))",
        "INSERT INTO city VALUES (9, 'Norway')",
        "INSERT INTO venue VALUES (1, 'Hall', 9), (2, 'Park', NULL), (3, 'Empty', 9)",
        "INSERT INTO event VALUES (10, 'Gig', 1), (11, 'Fair', 2), (12, 'Talk', NULL), (13, 'Play', 1)");
    return ferry;
  }

  private static RunReport run(Ferry ferry, String tables) {
    return ferry.run(
        "source: {connection: from, tables: {"
            + tables
            + "}}\ntargets: [{connection: to, create: all}]");
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void joinsParentsAndFollowsTheirChanges(Engine engine) {
    try (Ferry ferry = events(engine)) {
      String tables = "event: {join: [city, venue], where: event.id < 13}";
      run(ferry, tables);
      String query =
          "SELECT id, name, venue_id, venue_venue_id, venue_name, country FROM event ORDER BY 1";
      assertThat(ferry.target.lines(query))
          .containsExactly(
              "10|Gig|1|1|Hall|Norway", "11|Fair|2|2|Park|NULL", "12|Talk|NULL|NULL|NULL|NULL");
      ferry.source.execute("UPDATE city SET country = 'Sweden'");
      assertThat(run(ferry, tables).upserted()).isOne();
      assertThat(ferry.target.lines(query)).contains("10|Gig|1|1|Hall|Sweden");
    }
  }

  @Test
  void aChildAddsItsKey() {
    try (Ferry ferry = events(Engine.SQLITE)) {
      run(ferry, "venue: {join: event, select: [id, event_id, event_name]}");
      ferry.source.execute("DELETE FROM event WHERE id = 11");
      assertThat(run(ferry, "venue: {join: event, select: [id, event_id, event_name]}").deleted())
          .isOne();
      assertThat(ferry.target.lines("SELECT * FROM venue ORDER BY 2"))
          .containsExactly("1|10|Gig", "1|13|Play");
    }
  }

  @Test
  void aJoinedColumnIsMaskedAsInItsOwnTable() {
    try (Ferry ferry = events(Engine.SQLITE)) {
      run(ferry, "event: {join: venue}, venue: {set: {name: mask_name(name)}}");
      assertThat(ferry.target.lines("SELECT venue_name FROM event WHERE id = 10"))
          .isEqualTo(ferry.target.lines("SELECT name FROM venue WHERE id = 1"))
          .doesNotContain("Hall");
    }
  }

  @Test
  void refusesAJoinThatIsMissingOrAmbiguous() {
    try (Ferry ferry = events(Engine.SQLITE)) {
      ferry.source.execute(
          "CREATE TABLE trip (id INTEGER PRIMARY KEY, a INTEGER REFERENCES city, b INTEGER REFERENCES city)");
      assertThatThrownBy(() -> run(ferry, "event: {join: city}"))
          .isInstanceOf(InvalidInput.class)
          .hasMessageContaining("No foreign key joins `city` to event");
      assertThatThrownBy(() -> run(ferry, "trip: {join: city}"))
          .hasMessageContaining("several foreign keys to city, on a and on b");
    }
  }
}
