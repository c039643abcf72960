package dev.rowferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class DisplayTest {
  private final StringWriter text = new StringWriter();
  private final PrintWriter writer = new PrintWriter(text);

  @Test
  void tableAlignsColumnsAndDisarmsControlCharacters() {
    new Table("NAME", "ROWS").row("東京", 1234567L).row("a\033[2J\n", 5).print(writer);
    assertThat(text.toString().lines())
        .containsExactly("NAME             ROWS", "東京        1,234,567", "a\\x1b[2J\\n          5");
  }

  @Test
  void terminalGetsABarThatIsErasedAtTheEnd() {
    showTenSeconds(Invocation.Display.TERMINAL);
    assertThat(text.toString())
        .contains("\r\033[Korders [##########          ] 5,000 rows, 1,000 rows/s")
        .endsWith("\r\033[K")
        .doesNotContain("\n");
  }

  @Test
  void aFileGetsAPlainLineNowAndThen() {
    showTenSeconds(Invocation.Display.PLAIN);
    assertThat(text.toString().lines())
        .containsExactly("orders: 5,000 rows, 1,000 rows/s", "orders: 10,000 rows, 1,000 rows/s");
  }

  private void showTenSeconds(Invocation.Display display) {
    AtomicLong nanos = new AtomicLong();
    Invocation invocation =
        new Invocation(
            Map.of(),
            Path.of("."),
            new BufferedReader(Reader.nullReader()),
            writer,
            writer,
            display);
    try (ProgressDisplay progress = new ProgressDisplay(invocation, nanos::get)) {
      for (int second = 1; second <= 10; second++) {
        nanos.addAndGet(1_000_000_000);
        progress.update("orders", second * 1000L, 10_000, 0);
      }
    }
  }
}
