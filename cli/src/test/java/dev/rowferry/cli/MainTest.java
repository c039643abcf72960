package dev.rowferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowferry.proto.failure.Failure;
import java.nio.file.Path;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MainTest {
  private Cli cli;

  @BeforeEach
  void openShell(@TempDir Path folder) {
    cli = new Cli(folder);
  }

  @Test
  void helpListsCommandsAndCreatesNothing() {
    assertThat(cli.run("--help").succeeds().out()).contains("completion", "Print the completion");
    assertThat(cli.run("completion", "--help").succeeds().out()).contains("Example:");
    cli.run().fails(2, "Usage: rowferry");
    assertThat(cli.home()).doesNotExist();
  }

  @Test
  void suggestsTheNearestCommand() {
    cli.run("completoin").fails(2, "no command 'completoin'", "Did you mean completion?");
  }

  @Test
  void doesNotQuoteAPasswordBack() {
    Cli.Result result =
        cli.run("completion", "x://ann:hunter@2@db/shop", "jdbc:x://db?password=hunter2", "--json")
            .fails(2, "x://ann:***@db/shop");
    assertThat(result.out() + result.err()).doesNotContain("hunter");
    assertThat(result.json().get("status").asText()).isEqualTo("failed");
  }

  @Test
  void logsAsJsonByOption() {
    Cli.Result result = cli.run("--log-format", "json", "nonsense").fails(2);
    assertThat(new Cli.Result(0, result.err(), "").json().get("level").asText()).isEqualTo("error");
  }

  @Test
  void explainsAnExhaustedHeapEvenInAnotherThread() {
    Failure failure = Failures.explain(new CompletionException(new OutOfMemoryError()));
    assertThat(failure).hasMessageContaining("ROWFERRY_JAVA_OPTS=-Xmx");
    assertThat(Failures.exitCode(failure)).isEqualTo(ExitCode.FAILED);
  }

  @Test
  void completionKnowsEveryCommandsOptions() {
    assertThat(cli.run("completion").succeeds().out()).contains("complete -F", "--log-format");
  }
}
