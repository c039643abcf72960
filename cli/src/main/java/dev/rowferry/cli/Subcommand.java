package dev.rowferry.cli;

import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command: it parses, calls and prints. To fail, it throws a {@code Failure}. */
abstract class Subcommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  abstract ExitCode run() throws Exception;

  @Override
  public final Integer call() throws Exception {
    return run().number();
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
