package dev.rowferry.testing.bench;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "testing/bench",
    description = "Times whole processes, and prints their ratios to yardsticks timed beside them.")
public final class BenchCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "CASE",
      completionCandidates = Names.class,
      description = "Any of: ${COMPLETION-CANDIDATES}. Default: all but the peers and growth.")
  List<String> chosen = new ArrayList<>();

  @Option(names = "--rows", description = "Default: ${DEFAULT-VALUE}.")
  int rows = 2_000_000;

  @Option(names = "--repeats", description = "Runs behind a median. Default: ${DEFAULT-VALUE}.")
  int repeats = 3;

  @Option(
      names = "--peer",
      paramLabel = "CASE=COMMAND",
      description =
          "Also time a shell command on load-postgresql, load-mysql, diff or diff-mysql. It fills"
              + " the existing table orders, and is given SOURCE_ and TARGET_ variables: URL,"
              + " JDBC_URL, HOST, PORT, DATABASE, USER and PASSWORD.")
  Map<String, String> peers = new LinkedHashMap<>();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true)
  boolean help;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new BenchCommand()).execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    Map<String, Case> known = Cases.all();
    Map<String, Case> cases = new LinkedHashMap<>();
    for (String name : chosen.isEmpty() ? Cases.standard().keySet() : chosen) {
      cases.put(name, lookUp(known, name));
    }
    peers.forEach(
        (name, command) ->
            cases.put("peer on " + name, lookUp(Cases.forPeer(Contender.peer(command)), name)));
    System.out.printf(
        Locale.ROOT,
        "%,d rows, median of %d, %d cores, Java %s%n",
        rows,
        repeats,
        Runtime.getRuntime().availableProcessors(),
        Runtime.version());
    int status = 0;
    Bench bench = new Bench(rows, repeats);
    for (Map.Entry<String, Case> next : cases.entrySet()) {
      try {
        bench.run(next.getKey(), next.getValue());
      } catch (Exception e) {
        System.out.println(next.getKey() + " FAILED: " + e);
        status = 1;
      }
    }
    return status;
  }

  private Case lookUp(Map<String, Case> cases, String name) {
    Case found = cases.get(name);
    if (found == null) {
      throw new CommandLine.ParameterException(
          new CommandLine(new BenchCommand()), name + " is not one of " + cases.keySet());
    }
    return found;
  }

  static final class Names implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Cases.all().keySet().iterator();
    }
  }
}
