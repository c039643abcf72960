package dev.rowferry.cli;

import dev.rowferry.agent.link.Work;
import java.io.PrintWriter;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command: it parses, calls and prints. To fail, it throws a {@code Failure}. */
abstract class Subcommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  abstract ExitCode run() throws Exception;

  @Override
  public final Integer call() throws Exception {
    Work.Order order = invocation().order();
    if (order != null && order.refusal() != null) {
      throw order.refusal();
    }
    Optional<Remote> remote = order == null ? remote() : Optional.empty();
    return remote.isPresent() ? remote.get().execute(spec, invocation()) : run().number();
  }

  /** Where the command is to run, if its arguments name something on an agent. */
  Optional<Remote> remote() {
    return Optional.empty();
  }

  final Invocation invocation() {
    return ((Root) spec.root().userObject()).invocation();
  }

  final PrintWriter out() {
    return invocation().out();
  }

  final PrintWriter err() {
    return invocation().err();
  }
}
