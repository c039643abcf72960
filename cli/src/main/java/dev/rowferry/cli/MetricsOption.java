package dev.rowferry.cli;

import dev.rowferry.cli.metrics.Monitor;
import dev.rowferry.cli.metrics.PrometheusMonitor;
import dev.rowferry.proto.enrol.Address;
import java.time.Clock;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

final class MetricsOption {
  @Option(
      names = "--metrics",
      paramLabel = "HOST:PORT",
      description = "Serve /metrics, /health/live and /health/ready over HTTP, with no login.")
  @Nullable String address;

  Monitor open() {
    return address == null
        ? Monitor.NONE
        : new PrometheusMonitor(Address.parse(address), Clock.systemUTC());
  }
}
