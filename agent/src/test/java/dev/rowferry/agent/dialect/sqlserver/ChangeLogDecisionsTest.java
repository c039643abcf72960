package dev.rowferry.agent.dialect.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.row.TableName;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangeLogDecisionsTest {
  private static final TableName TABLE = TableName.of("orders");

  private static String lsn(long number) {
    return "%020x".formatted(number);
  }

  private static CapturedRange range(long min, long max) {
    return new CapturedRange("fork", lsn(min), lsn(max), Duration.ZERO);
  }

  @ParameterizedTest
  @CsvSource({
    "fork, 5, 9,",
    "fork, 7, 7,",
    "fork, 8, 9, cleaned up",
    "fork, 0, 6, restored",
    "other, 0, 9, restored"
  })
  void trackedChangesAreReadOnlyFromAValidVersion(
      String lineage, long min, long current, String doubt) {
    String saved = new TrackedVersions("fork", 0L, 7L).place();
    assertDoubt(new TrackedVersions(lineage, min, current).doubt(TABLE, saved), doubt);
  }

  @Test
  void aNullVersionIsAnErrorAndNeverZero() {
    for (TrackedVersions versions :
        List.of(new TrackedVersions("fork", null, 9L), new TrackedVersions("fork", 0L, null))) {
      assertThatThrownBy(() -> versions.doubt(TABLE, "0 fork"))
          .isInstanceOf(Failure.class)
          .hasMessageContainingAll("orders", "grant", "ddl --source");
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 300,", "256, 300,", "1, 255,", "257, 300, cleaned up", "1, 254, restored"})
  void capturedChangesAreReadOnlyWithoutAGap(long min, long max, String doubt) {
    assertDoubt(range(min, max).doubt(TABLE, range(1, 255).place()), doubt);
  }

  @Test
  void theRangeStartsAfterTheSavedPlaceAndIsNotAskedForWhenEmpty() {
    String saved = range(1, 255).place();
    assertThat(CapturedRange.start(saved)).isEqualTo(lsn(256));
    assertThat(range(1, 255).hasChangesSince(saved)).isFalse();
    assertThat(range(1, 256).hasChangesSince(saved)).isTrue();
  }

  @Test
  void aMinimumOfAllZerosIsAnError() {
    assertThatThrownBy(() -> range(0, 300).doubt(TABLE, range(1, 255).place()))
        .isInstanceOf(Failure.class)
        .hasMessageContainingAll("orders", "grant");
  }

  @Test
  void aCaptureJobThatIsNotRunningDoesNotMeanThatNothingChanged() {
    String saved = range(1, 255).place();
    CapturedRange unstarted = new CapturedRange("fork", lsn(0), null, Duration.ZERO);
    assertDoubt(unstarted.doubt(TABLE, saved), "has not run");
    assertThat(unstarted.place()).isNull();
    assertDoubt(
        new CapturedRange("fork", lsn(1), lsn(255), Duration.ofHours(1)).doubt(TABLE, saved),
        "stopped");
  }

  @Test
  void anotherCaptureInstanceStartsAnew() {
    assertDoubt(
        new CapturedRange("other", lsn(1), lsn(300), Duration.ZERO)
            .doubt(TABLE, range(1, 255).place()),
        "captured anew");
  }

  private static void assertDoubt(String actual, String expected) {
    if (expected == null) {
      assertThat(actual).isNull();
    } else {
      assertThat(actual).contains(expected);
    }
  }
}
