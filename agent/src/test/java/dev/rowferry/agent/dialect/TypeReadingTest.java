package dev.rowferry.agent.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowferry.testing.Engine;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TypeReadingTest {
  @ParameterizedTest
  @EnumSource
  void readsEveryValueAsItIsStored(Engine engine) throws SQLException {
    try (JvmZone zone = new JvmZone(JvmZone.NEW_YORK);
        Session session = new Session(engine)) {
      SampleTable table = new SampleTable("t", Samples.of(engine));
      table.createIn(session.server);

      table.assertHeldBy(session, session.describe("t").columns(), 0);
    }
  }

  @Test
  void samplesAGapAndAnOverlap() {
    assertThat(offsetsInNewYork(Samples.SKIPPED_TIME)).isEmpty();
    assertThat(offsetsInNewYork(Samples.REPEATED_TIME)).hasSize(2);
  }

  private static List<ZoneOffset> offsetsInNewYork(String time) {
    return JvmZone.NEW_YORK.getRules().getValidOffsets(LocalDateTime.parse(time.replace(' ', 'T')));
  }
}
