package dev.rowferry.agent.dialect.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SafePositionTest {
  private static BinlogPosition at(long offset) {
    return new BinlogPosition("binlog.000007", offset);
  }

  @ParameterizedTest
  @CsvSource({"0, 400", "1, 300", "2, 200", "9, 100", "2147483647, 100"})
  void stepsBackOverTransactionsThatAreLoggedButNotCommitted(int uncommitted, long expected) {
    SafePosition safe = new SafePosition(at(400), uncommitted);
    LongStream.of(100, 200, 300, 400, 500).forEach(offset -> safe.transactionAt(at(offset)));
    assertThat(safe.position(at(100))).isEqualTo(at(expected));
  }

  @Test
  void goesToTheStartOfTheFileWhenNoTransactionsWereRead() {
    assertThat(new SafePosition(at(400), 1).position(null)).isEqualTo(at(4));
  }
}
