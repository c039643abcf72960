package dev.rowferry.controller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.proto.enrol.Address;
import dev.rowferry.proto.enrol.Certificates;
import dev.rowferry.proto.enrol.Credential;
import dev.rowferry.proto.wire.Command;
import dev.rowferry.proto.wire.Nothing;
import dev.rowferry.proto.wire.Role;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConsoleAccessTest {
  private static final String JOB = "name: copy\nagent: hq\nsource: a\ntargets: b\n";

  @TempDir Path folder;

  @Test
  void aLinkWorksOnceAndLinksAndLoginsExpire() throws Exception {
    try (TestFleet fleet = new TestFleet(folder)) {
      URI link = link(fleet);
      assertThat(link.toString()).startsWith("http://127.0.0.1:");
      Visitor first = new Visitor(fleet, link);
      assertThat(first.get("/").statusCode()).isEqualTo(200);
      Visitor second = new Visitor(fleet, link);
      for (String path : List.of("/", "/agents", "/new", "/jobs/copy", "/jobs/copy/edit")) {
        assertThat(second.get(path).statusCode()).as(path).isEqualTo(401);
      }

      URI late = link(fleet);
      fleet.clock.skip(Duration.ofMinutes(11));
      assertThat(new Visitor(fleet, late).get("/").statusCode()).isEqualTo(401);
      assertThat(first.get("/nothing").statusCode()).isEqualTo(404);
      fleet.clock.skip(Duration.ofHours(12));
      assertThat(first.get("/").statusCode()).isEqualTo(401);
    }
  }

  @Test
  void anActionNeedsTheFormsTokenAndTheRole() throws Exception {
    try (TestFleet fleet = new TestFleet(folder)) {
      fleet.apply(JOB);
      Visitor viewer = visitor(fleet, fleet.user("vera", Role.VIEWER));
      Visitor operator = visitor(fleet, fleet.user("otto", Role.OPERATOR));
      assertThat(viewer.get("/jobs/copy").body()).contains("Version 1").doesNotContain("Pause");
      assertThat(viewer.post("/jobs/copy/pause", viewer.token())).isEqualTo(403);
      assertThat(operator.post("/jobs/copy/pause", "")).isEqualTo(403);
      assertThat(operator.post("/jobs/copy/pause", viewer.token())).isEqualTo(403);
      assertThat(fleet.job("copy").getPaused()).isFalse();
      for (String path : List.of("/new", "/editor", "/agents", "/agents/hq/revoke")) {
        assertThat(operator.post(path, operator.token())).as(path).isEqualTo(403);
      }

      assertThat(operator.post("/jobs/copy/pause", operator.token())).isEqualTo(303);
      assertThat(fleet.job("copy").getPaused()).isTrue();
      fleet.admin(admin -> admin.revokeUser(TestFleet.named("otto")));
      assertThat(operator.get("/").statusCode()).isEqualTo(401);
    }
  }

  @Test
  void anUnsavedJobIsForAdminsAndWritesNothing() {
    try (TestFleet fleet = new TestFleet(folder)) {
      Command.Builder draft = Command.newBuilder().setSubject("copy").setAgent("hq").setDraft(JOB);
      assertThatThrownBy(
              () -> fleet.admin(admin -> admin.execute(draft.setVerb("run").build()).next()))
          .hasMessageContaining("Save it first");
      assertThatThrownBy(
              () ->
                  fleet
                      .dial(fleet.user("otto", Role.OPERATOR))
                      .admin()
                      .execute(draft.setVerb("preview").build())
                      .next())
          .hasMessageContaining("needs admin");
      assertThatThrownBy(
              () ->
                  fleet.admin(
                      admin ->
                          admin
                              .execute(draft.setVerb("ddl").addOptions("--execute").build())
                              .next()))
          .hasMessageContaining("Save it first");
    }
  }

  @Test
  void speaksTlsBeyondLoopback() throws Exception {
    Address loopback = Controller.Settings.LOOPBACK.listen();
    try (TestFleet fleet =
        new TestFleet(
            folder, new Controller.Settings(loopback, null, null, new Address("0.0.0.0", 0)))) {
      URI link = link(fleet);
      assertThat(link.toString()).startsWith("https://127.0.0.1:");
      Visitor visitor = new Visitor(fleet, link);
      assertThat(visitor.welcome.headers().firstValue("Set-Cookie").orElseThrow())
          .contains("HttpOnly", "Secure");
      assertThat(visitor.get("/").body()).contains("No jobs yet");
    }
  }

  private static URI link(TestFleet fleet) {
    return URI.create(
        fleet.admin(admin -> admin.openConsole(Nothing.getDefaultInstance())).getUrl());
  }

  private static Visitor visitor(TestFleet fleet, Credential user) throws Exception {
    return new Visitor(
        fleet,
        URI.create(fleet.dial(user).admin().openConsole(Nothing.getDefaultInstance()).getUrl()));
  }

  private static final class Visitor {
    private final HttpClient client;
    private final URI link;
    private final HttpResponse<String> welcome;

    Visitor(TestFleet fleet, URI link) throws Exception {
      SSLContext tls = SSLContext.getInstance("TLS");
      tls.init(
          null,
          new TrustManager[] {
            Certificates.trusting(fleet.controller.services().authority().certificate())
          },
          null);
      this.client =
          HttpClient.newBuilder().sslContext(tls).cookieHandler(new CookieManager()).build();
      this.link = link;
      this.welcome = get(link.toString());
    }

    HttpResponse<String> get(String path) throws Exception {
      return client.send(
          HttpRequest.newBuilder(link.resolve(path)).build(), HttpResponse.BodyHandlers.ofString());
    }

    String token() throws Exception {
      return Pattern.compile("name=\"token\" value=\"(\\w+)\"")
          .matcher(get("/").body())
          .results()
          .findFirst()
          .orElseThrow()
          .group(1);
    }

    int post(String path, String token) throws Exception {
      return client
          .send(
              HttpRequest.newBuilder(link.resolve(path))
                  .header("Content-Type", "application/x-www-form-urlencoded")
                  .POST(HttpRequest.BodyPublishers.ofString("token=" + token))
                  .build(),
              HttpResponse.BodyHandlers.discarding())
          .statusCode();
    }
  }
}
