package dev.rowferry.agent.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.rowferry.proto.Home;
import dev.rowferry.proto.Names;
import dev.rowferry.proto.connection.WebhookSpec;
import dev.rowferry.proto.enrol.Address;
import dev.rowferry.proto.enrol.Proxies;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.job.Job;
import dev.rowferry.store.crypto.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Base64;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells a job's webhooks when it begins to fail, goes stale, or recovers. What a webhook was last
 * told is kept in the home, so it hears of each change once, and a failed call is made again after
 * the next run.
 */
public final class Notifier {
  private static final Logger LOG = LoggerFactory.getLogger(Notifier.class);
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  public enum Event {
    FAILURE,
    STALE,
    RECOVERY
  }

  private final Home home;
  private final Clock clock;

  public Notifier(Home home, Clock clock) {
    this.home = home;
    this.clock = clock;
  }

  /** Never fails: a webhook that is down must not stop replication. */
  public void ran(Job job, Event event, @Nullable Failure failure) {
    for (String name : job.webhooks()) {
      try {
        // The marker is an empty file, named after the event.
        Path told =
            home.folder(
                "notified/"
                    + Sha256.hex((job.folder() + "\n" + job.name() + "\n" + name).getBytes(UTF_8)));
        boolean news =
            event == Event.RECOVERY
                ? Stream.of(Event.FAILURE, Event.STALE)
                    .anyMatch(old -> Files.exists(marker(told, old)))
                : !Files.exists(marker(told, event));
        if (news) {
          post(home.connections(job).webhook(name), body(job, event, failure));
          for (Event old : Event.values()) {
            Files.deleteIfExists(marker(told, old));
          }
          Files.createFile(marker(told, event));
        }
      } catch (Failure e) {
        LOG.warn(e.getMessage());
      } catch (IOException | IllegalArgumentException e) {
        // Its message may quote the URL, which is the secret.
        LOG.warn(
            "Cannot call the webhook `{}` ({}). Check its `url`; it is tried again after the next run.",
            name,
            e.getClass().getSimpleName());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        return;
      }
    }
  }

  private static Path marker(Path folder, Event event) {
    return folder.resolve(Names.of(event));
  }

  private String body(Job job, Event event, @Nullable Failure failure) throws IOException {
    String text =
        "Rowferry job "
            + job.name()
            + switch (event) {
              case FAILURE -> " failed.";
              case STALE -> " is stale.";
              case RECOVERY -> " has recovered.";
            }
            + (failure == null ? "" : " " + failure.publicMessage());
    StringWriter body = new StringWriter();
    try (JsonGenerator json = new JsonFactory().createGenerator(body)) {
      json.writeStartObject();
      // Chat services show this field, and read these three characters as markup.
      json.writeStringField(
          "text", text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"));
      json.writeStringField("job", job.name());
      json.writeStringField("event", Names.of(event));
      json.writeStringField("time", clock.instant().toString());
      if (failure != null) {
        json.writeStringField("problem", failure.problem());
        json.writeStringField("remedy", failure.remedy());
      }
      json.writeEndObject();
    }
    return body.toString();
  }

  private void post(WebhookSpec webhook, String body) throws IOException, InterruptedException {
    URI url = URI.create(webhook.url());
    HttpRequest.Builder request =
        HttpRequest.newBuilder(url)
            .timeout(TIMEOUT)
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(body));
    if (url.getUserInfo() != null) {
      request.header(
          "Authorization",
          "Basic " + Base64.getEncoder().encodeToString(url.getUserInfo().getBytes(UTF_8)));
    }
    HttpClient.Builder client =
        HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT);
    if ("https".equalsIgnoreCase(url.getScheme())) {
      Proxies.choose(
              new Address(url.getHost(), url.getPort() < 0 ? 443 : url.getPort()),
              home.environment())
          .ifPresent(
              proxy ->
                  client.proxy(
                      ProxySelector.of(
                          new InetSocketAddress(proxy.getHost(), Proxies.port(proxy)))));
    }
    // The body is never read, so a slow one cannot hold the run up.
    HttpResponse<InputStream> response =
        client.build().send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
    response.body().close();
    if (response.statusCode() / 100 != 2) {
      throw new Failure(
          "The webhook " + webhook + " answered " + response.statusCode(),
          "Check its `url`; it is tried again after the next run");
    }
  }
}
