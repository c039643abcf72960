package dev.rowferry.agent.link;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.job.Job;
import dev.rowferry.proto.wire.Command;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Runs commands for an agent. A scheduled run is the command {@code run}, so there is one path, and
 * a command by name prints what the same command prints locally.
 */
public interface Work {
  /** Returns the exit code. An interrupt asks it to stop. */
  int execute(Order order);

  /** When the job's last finished run on this machine began. */
  Optional<Instant> lastStart(Job job);

  /**
   * One command. All that is written to {@code out} and {@code err} leaves this machine.
   *
   * @param job null for a command about a connection
   * @param refusal why the command must only fail, so that it does so in its usual format
   */
  record Order(
      Command command,
      @Nullable AssignedJob job,
      @Nullable Failure refusal,
      PrintWriter out,
      PrintWriter err,
      Reporter report) {}
}
