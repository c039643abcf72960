package dev.rowferry.cli;

import dev.rowferry.agent.link.Work;
import dev.rowferry.agent.run.RunRecords;
import dev.rowferry.proto.job.Job;
import java.io.BufferedReader;
import java.io.StringReader;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Serves an agent's orders with the very commands that a user runs locally. */
final class AgentWork implements Work {
  private final Invocation agent;

  AgentWork(Invocation agent) {
    this.agent = agent;
  }

  @Override
  public int execute(Order order) {
    List<String> arguments = new ArrayList<>(List.of(order.command().getVerb().split(" ")));
    arguments.addAll(order.command().getOptionsList());
    if (!order.command().getSubject().isEmpty()) {
      arguments.addAll(List.of("--", order.command().getSubject()));
    }
    Invocation invocation =
        new Invocation(
            agent.environment(),
            agent.workingFolder(),
            new BufferedReader(new StringReader("")),
            order.out(),
            order.err(),
            Invocation.Display.PLAIN,
            order);
    Logging.beginRemote(
        failure -> {
          order.report().failed(failure);
          order.err().println("error: " + Table.printable(failure.publicMessage()));
          if (failure.detail() != null) {
            order.err().println("The agent's own log has the details.");
          }
        });
    return Main.run(arguments, new Root(invocation));
  }

  @Override
  public Optional<Instant> lastStart(Job job) {
    return new RunRecords(agent.home(), Clock.systemUTC()).lastStart(job);
  }
}
