package dev.rowferry.testing.bench;

import dev.rowferry.proto.Home;
import dev.rowferry.proto.enrol.Credential;
import dev.rowferry.proto.enrol.Dial;
import dev.rowferry.proto.enrol.Invitation;
import dev.rowferry.proto.wire.AgentLinkGrpc;
import dev.rowferry.proto.wire.AgentView;
import dev.rowferry.proto.wire.ApplyRequest;
import dev.rowferry.proto.wire.Assignment;
import dev.rowferry.proto.wire.Command;
import dev.rowferry.proto.wire.CommandOutput;
import dev.rowferry.proto.wire.ConnectionFacts;
import dev.rowferry.proto.wire.Down;
import dev.rowferry.proto.wire.Hello;
import dev.rowferry.proto.wire.Inventory;
import dev.rowferry.proto.wire.InviteRequest;
import dev.rowferry.proto.wire.JobFile;
import dev.rowferry.proto.wire.JobState;
import dev.rowferry.proto.wire.JobView;
import dev.rowferry.proto.wire.Nothing;
import dev.rowferry.proto.wire.Output;
import dev.rowferry.proto.wire.Role;
import dev.rowferry.proto.wire.Up;
import io.grpc.stub.StreamObserver;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/**
 * One controller in a 512 MB heap, with 1,000 agents and 10,000 jobs at the full number of rows.
 * The agents are real TLS links from this process that take their jobs and answer commands, and
 * move no rows.
 */
final class FleetCase implements Case {
  private static final int MOST_AGENTS = 1000;
  private static final int ROWS_PER_AGENT = 2000;
  private static final int JOBS_EACH = 10;
  private static final int JOBS_PER_APPLY = 1000;
  private static final int COMMANDS = 100;
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private final BlockingQueue<Long> arrivals = new LinkedBlockingQueue<>();

  @Override
  public void run(Bench bench) throws Exception {
    int agents = Math.max(2, Math.min(MOST_AGENTS, bench.rows() / ROWS_PER_AGENT));
    Shell shell = bench.shell().set("ROWFERRY_JAVA_OPTS", "-Xmx512m");
    Process controller =
        shell.startRowferry("controller.log", "controller", "start", "--listen", "127.0.0.1:0");
    shell.set("ROWFERRY_JAVA_OPTS", "");
    Home home = Home.at(shell.folder().resolve("home"));
    await(() -> Credential.isHeld(home, Credential.Kind.USER));
    Dial admin =
        bench.closeLater(
            Dial.as(Credential.load(home, Credential.Kind.USER, Clock.systemUTC()), Map.of()));

    for (int i = 0; i < agents; i++) {
      String line =
          admin
              .admin()
              .invite(InviteRequest.newBuilder().setName("agent" + i).setRole(Role.AGENT).build())
              .getInvitation();
      Credential credential =
          Credential.join(Invitation.parse(line), Credential.Kind.AGENT, Map.of());
      new IdleAgent(credential.member().getName())
          .connect(bench.closeLater(Dial.as(credential, Map.of())));
    }
    int jobs = agents * JOBS_EACH;
    for (int from = 0; from < jobs; from += JOBS_PER_APPLY) {
      admin
          .admin()
          .applyJobs(
              ApplyRequest.newBuilder()
                  .addAllFiles(
                      IntStream.range(from, Math.min(jobs, from + JOBS_PER_APPLY))
                          .mapToObj(job -> file(job, job % agents))
                          .toList())
                  .build());
    }
    await(
        () ->
            admin.admin().listJobs(Nothing.getDefaultInstance()).getJobsList().stream()
                    .filter(job -> job.getState() == JobView.State.OK)
                    .count()
                == jobs);

    double[] seconds = new double[COMMANDS];
    for (int i = 0; i < COMMANDS; i++) {
      long start = System.nanoTime();
      admin
          .admin()
          .execute(Command.newBuilder().setVerb("run").setSubject("job" + i * 97 % jobs).build())
          .forEachRemaining(output -> {});
      seconds[i] = (arrivals.take() - start) / 1e9;
    }
    Arrays.sort(seconds);
    Timing command = bench.median(() -> shell.rowferry("run", "job0"));
    Timing answer =
        bench.median(
            () -> {
              long start = System.nanoTime();
              admin.admin().listJobs(Nothing.getDefaultInstance());
              return new Timing((System.nanoTime() - start) / 1e9, 0, 0);
            });
    Timing list = bench.median(() -> shell.rowferry("job", "list"));
    long online =
        admin.admin().listAgents(Nothing.getDefaultInstance()).getAgentsList().stream()
            .filter(agent -> agent.getState() == AgentView.State.ONLINE)
            .count();
    if (shell.output().lines().count() != jobs + 1 || online != agents || !controller.isAlive()) {
      throw new IllegalStateException("The controller did not hold its agents and jobs");
    }

    Bench.print("fleet", "%d agents connected, %d jobs", online, jobs);
    Bench.print(
        "fleet-run",
        "request to agent: median %.3f s, slowest of %d %.3f s, goal 0.200 s; the whole command %.2f s",
        seconds[COMMANDS / 2],
        COMMANDS,
        seconds[COMMANDS - 1],
        command.seconds());
    Bench.print(
        "fleet-list",
        "request to answer: %.3f s, goal 1.000 s; the whole command %.2f s",
        answer.seconds(),
        list.seconds());
  }

  static JobFile file(int job, int agent) {
    return JobFile.newBuilder()
        .setFileName("job" + job + ".yaml")
        .setText(
            """
        agent: agent%d
        every: 1h
        source:
          connection: shop
          tables:
            orders: {query: SELECT * FROM orders WHERE region = %d, key: id}
        targets:
          - connection: reports
            scope: {region: %d}
        """
                .formatted(agent, job, job))
        .build();
  }

  static void await(BooleanSupplier condition) throws InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!condition.getAsBoolean()) {
      if (Instant.now().isAfter(deadline)) {
        throw new IllegalStateException("The controller did not get ready");
      }
      Thread.sleep(200);
    }
  }

  private final class IdleAgent implements StreamObserver<Down> {
    private final String name;
    private final CompletableFuture<StreamObserver<Up>> stream = new CompletableFuture<>();

    IdleAgent(String name) {
      this.name = name;
    }

    void connect(Dial dial) {
      stream.complete(AgentLinkGrpc.newStub(dial.channel()).connect(this));
      send(
          Up.newBuilder()
              .setHello(
                  Hello.newBuilder()
                      .setName(name)
                      .setInventory(
                          Inventory.newBuilder()
                              .addConnections(
                                  ConnectionFacts.newBuilder().setName("shop").setKind("database"))
                              .addConnections(
                                  ConnectionFacts.newBuilder()
                                      .setName("reports")
                                      .setKind("database")
                                      .setWrite(true)))));
    }

    private synchronized void send(Up.Builder message) {
      stream.join().onNext(message.build());
    }

    @Override
    public void onNext(Down message) {
      if (message.hasDispatch()) {
        arrivals.add(System.nanoTime());
        send(
            Up.newBuilder()
                .setOutput(
                    CommandOutput.newBuilder()
                        .setId(message.getDispatch().getId())
                        .setOutput(Output.newBuilder().setExitCode(0))));
      }
      for (Assignment job : message.getAssignments().getJobsList()) {
        send(
            Up.newBuilder()
                .setJobState(
                    JobState.newBuilder().setName(job.getName()).setVersion(job.getVersion())));
      }
    }

    // A link that ends shows in the count of agents online.
    @Override
    public void onError(Throwable error) {}

    @Override
    public void onCompleted() {}
  }
}
