package dev.rowferry.cli.metrics;

import static java.util.stream.Collectors.toMap;

import dev.rowferry.agent.link.Agent;
import dev.rowferry.agent.run.RunRecord;
import dev.rowferry.agent.run.RunRecords;
import dev.rowferry.controller.Controller;
import dev.rowferry.controller.fleet.Fleet;
import dev.rowferry.proto.Home;
import dev.rowferry.proto.Names;
import dev.rowferry.proto.enrol.Address;
import dev.rowferry.proto.wire.AgentView;
import dev.rowferry.proto.wire.JobView;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Counts runs as they end, and looks at jobs and agents when it is scraped. */
public final class PrometheusMonitor implements Monitor {
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Clock clock;
  private final JobMeters jobs;
  private final MonitorServer server;
  private volatile Runnable refresh = () -> {};
  private volatile BooleanSupplier ready = () -> false;

  public PrometheusMonitor(Address address, Clock clock) {
    this.clock = clock;
    jobs = new JobMeters(registry, clock);
    new JvmMemoryMetrics().bindTo(registry);
    server = new MonitorServer(address, this::scrape, () -> ready.getAsBoolean());
  }

  public Address address() {
    return server.address();
  }

  @Override
  public void watch(Controller controller) {
    controller.services().runs().onFinished(jobs::count);
    Fleet fleet = controller.services().fleet();
    MultiGauge states =
        MultiGauge.builder("rowferry.job.state")
            .description("1 for the state that the job is in")
            .register(registry);
    MultiGauge agents =
        MultiGauge.builder("rowferry.agent.connected")
            .description("Whether the agent is connected")
            .register(registry);
    refresh =
        () -> {
          List<JobView> views = fleet.jobViews();
          jobs.keepOnly(
              views.stream()
                  .collect(toMap(job -> job.getDefinition().getName(), JobView::getLastSuccessAt)));
          states.register(views.stream().map(PrometheusMonitor::state).toList());
          agents.register(
              fleet.agentViews().stream()
                  .filter(agent -> agent.getState() != AgentView.State.REVOKED)
                  .map(PrometheusMonitor::connected)
                  .toList(),
              /* overwrite= */ true);
        };
    ready = () -> true;
  }

  @Override
  public void watch(Agent agent, Home home) {
    agent.onFinished(jobs::count);
    Gauge.builder("rowferry.controller.connected", () -> agent.isConnected() ? 1 : 0)
        .description("Whether this agent is connected to its controller")
        .register(registry);
    RunRecords records = new RunRecords(home, clock);
    refresh =
        () -> {
          Map<String, Long> succeeded = new HashMap<>();
          agent.jobs().forEach(job -> succeeded.put(job, 0L));
          for (RunRecord run : records.all()) {
            if (run.succeeded() != null && succeeded.containsKey(run.name())) {
              succeeded.merge(run.name(), run.succeeded().toEpochMilli(), Math::max);
            }
          }
          jobs.keepOnly(succeeded);
        };
    ready = agent::isConnected;
  }

  private static MultiGauge.Row<Number> state(JobView job) {
    return MultiGauge.Row.of(
        Tags.of(JobMeters.JOB, job.getDefinition().getName(), "state", Names.of(job.getState())),
        1);
  }

  private static MultiGauge.Row<Number> connected(AgentView agent) {
    return MultiGauge.Row.of(
        Tags.of("agent", agent.getMember().getName()),
        agent.getState() == AgentView.State.ONLINE ? 1 : 0);
  }

  private synchronized String scrape() {
    refresh.run();
    return registry.scrape();
  }

  @Override
  public void close() {
    server.close();
    registry.close();
  }
}
