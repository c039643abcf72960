package dev.rowferry.testing.bench;

import dev.rowferry.proto.Home;
import dev.rowferry.proto.enrol.Credential;
import dev.rowferry.proto.enrol.Dial;
import dev.rowferry.proto.wire.ApplyRequest;
import dev.rowferry.proto.wire.Nothing;
import java.io.IOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;

/** The console's first page with 1,000 jobs for 100 agents, from the request to its last byte. */
final class ConsoleCase implements Case {
  private static final int JOBS = 1000;
  private static final int AGENTS = 100;

  @Override
  public void run(Bench bench) throws Exception {
    Shell shell = bench.shell();
    shell.startRowferry(
        "controller.log",
        "controller",
        "start",
        "--listen",
        "127.0.0.1:0",
        "--console",
        "127.0.0.1:0");
    Home home = Home.at(shell.folder().resolve("home"));
    FleetCase.await(() -> Credential.isHeld(home, Credential.Kind.USER));
    Dial dial =
        bench.closeLater(
            Dial.as(Credential.load(home, Credential.Kind.USER, Clock.systemUTC()), Map.of()));
    dial.admin()
        .applyJobs(
            ApplyRequest.newBuilder()
                .addAllFiles(
                    IntStream.range(0, JOBS)
                        .mapToObj(job -> FleetCase.file(job, job % AGENTS))
                        .toList())
                .build());

    URI link = URI.create(dial.admin().openConsole(Nothing.getDefaultInstance()).getUrl());
    HttpClient browser =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .cookieHandler(new CookieManager())
            .build();
    get(browser, link);
    Timing first = firstPage(browser, link);
    Timing later = bench.median(() -> firstPage(browser, link));
    Bench.print(
        "console",
        "first page with %d jobs, request to last byte: median %.3f s, goal 0.300 s; the very first request %.3f s",
        JOBS,
        later.seconds(),
        first.seconds());
  }

  private static Timing firstPage(HttpClient browser, URI link)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    String page = get(browser, link.resolve("/"));
    Timing timing = new Timing((System.nanoTime() - start) / 1e9, 0, 0);
    if (!IntStream.range(0, JOBS).allMatch(job -> page.contains("\"/jobs/job" + job + "\""))) {
      throw new IllegalStateException("The first page does not show every job");
    }
    return timing;
  }

  private static String get(HttpClient browser, URI address)
      throws IOException, InterruptedException {
    return browser
        .send(
            HttpRequest.newBuilder(address).timeout(Duration.ofSeconds(30)).build(),
            HttpResponse.BodyHandlers.ofString())
        .body();
  }
}
