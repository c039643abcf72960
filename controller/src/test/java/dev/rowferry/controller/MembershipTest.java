package dev.rowferry.controller;

import static dev.rowferry.controller.TestFleet.named;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.proto.Home;
import dev.rowferry.proto.enrol.Address;
import dev.rowferry.proto.enrol.Certificates;
import dev.rowferry.proto.enrol.Credential;
import dev.rowferry.proto.enrol.Dial;
import dev.rowferry.proto.enrol.Invitation;
import dev.rowferry.proto.enrol.Refusal;
import dev.rowferry.proto.wire.ApplyRequest;
import dev.rowferry.proto.wire.Assignment;
import dev.rowferry.proto.wire.AuditEntry;
import dev.rowferry.proto.wire.Command;
import dev.rowferry.proto.wire.InviteRequest;
import dev.rowferry.proto.wire.LogLine;
import dev.rowferry.proto.wire.LogsRequest;
import dev.rowferry.proto.wire.Member;
import dev.rowferry.proto.wire.Nothing;
import dev.rowferry.proto.wire.Page;
import dev.rowferry.proto.wire.Role;
import dev.rowferry.proto.wire.Run;
import io.grpc.Server;
import io.grpc.TlsServerCredentials;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import javax.net.ssl.X509KeyManager;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MembershipTest {
  private static final Nothing NOTHING = Nothing.getDefaultInstance();

  @TempDir Path folder;
  private TestFleet fleet;

  @BeforeEach
  void start() {
    fleet = new TestFleet(folder.resolve("controller"));
  }

  @AfterEach
  void stop() {
    fleet.close();
  }

  private static Credential joinAsAgent(Invitation invitation) {
    return Credential.join(invitation, Credential.Kind.AGENT, Map.of());
  }

  @Test
  void withoutACertificateOnlyHealthIsServed() {
    try (Dial dial = Dial.anonymous(fleet.invite("x", Role.AGENT, ""), Map.of())) {
      assertThat(
              HealthGrpc.newBlockingStub(dial.channel())
                  .check(HealthCheckRequest.getDefaultInstance())
                  .getStatus())
          .isEqualTo(HealthCheckResponse.ServingStatus.SERVING);
      assertThatThrownBy(() -> dial.call(d -> d.admin().listJobs(NOTHING)))
          .hasMessageContaining("no client certificate");
      assertThat(new ScriptedAgent(null, dial).end()).hasMessageContaining("no client certificate");
    }
  }

  @Test
  void anInvitationWorksOnceInTimeAndForItsKind() {
    Invitation invitation = fleet.invite("hq", Role.AGENT, "");
    assertThatThrownBy(() -> Credential.join(invitation, Credential.Kind.USER, Map.of()))
        .hasMessageContaining("is for an agent");
    Home home = Home.at(folder.resolve("agent"));
    Member joined = Credential.joinOnce(home, Credential.Kind.AGENT, invitation).member();
    assertThat(Credential.joinOnce(home, Credential.Kind.AGENT, invitation).member())
        .isEqualTo(joined);
    assertThatThrownBy(() -> joinAsAgent(invitation)).hasMessageContaining("already been used");
    assertThatThrownBy(() -> fleet.invite("hq", Role.AGENT, ""))
        .hasMessageContaining("already an agent named hq");

    Invitation late = fleet.invite("late", Role.AGENT, "");
    fleet.clock.skip(Duration.ofHours(25));
    assertThatThrownBy(() -> joinAsAgent(late)).hasMessageContaining("expired");
  }

  @Test
  void aPoolInvitationAdmitsAsManyAsItSays() {
    Invitation shared =
        Invitation.parse(
            fleet
                .admin(
                    stub ->
                        stub.invite(
                            InviteRequest.newBuilder()
                                .setName("w")
                                .setRole(Role.AGENT)
                                .setPool("p")
                                .setUses(2)
                                .build()))
                .getInvitation());
    assertThat(List.of(joinAsAgent(shared), joinAsAgent(shared)))
        .extracting(each -> each.member().getName())
        .containsExactly("w-1", "w-2");
    assertThatThrownBy(() -> joinAsAgent(shared)).hasMessageContaining("already been used");
    assertThatThrownBy(() -> fleet.invite("p", Role.AGENT, ""))
        .hasMessageContaining("cannot share a name");
  }

  @Test
  void revocationEndsOpenStreamsAndLaterCalls() {
    ScriptedAgent agent = fleet.agent("hq", "");
    fleet.apply("{name: j, agent: hq, source: a, targets: b}");
    agent.report(
        Run.newBuilder()
            .setId("1")
            .setJob("j")
            .setOutcome(Run.Outcome.OK)
            .addLines(LogLine.newBuilder().setText("done")));
    Dial ann = fleet.dial(fleet.user("ann", Role.ADMIN));
    Invitation byAnn =
        Invitation.parse(
            ann.admin()
                .invite(InviteRequest.newBuilder().setName("x").setRole(Role.AGENT).build())
                .getInvitation());
    Iterator<LogLine> following =
        ann.admin()
            .readLogs(LogsRequest.newBuilder().setName("j").setRuns(1).setFollow(true).build());
    assertThat(following.next().getText()).isEqualTo("done");

    fleet.admin(stub -> stub.revokeAgent(named("hq")));
    fleet.admin(stub -> stub.revokeUser(named("ann")));

    assertThat(agent.end()).hasMessageContaining("The agent hq has been revoked");
    assertThat(new ScriptedAgent(agent.credential, fleet.dial(agent.credential)).end())
        .hasMessageContaining("revoked");
    assertThatThrownBy(() -> ann.call(dial -> following.next()))
        .hasMessageContaining("The user ann has been revoked");
    assertThatThrownBy(() -> ann.call(dial -> dial.admin().listJobs(NOTHING)))
        .hasMessageContaining("revoked");
    assertThatThrownBy(() -> joinAsAgent(byAnn)).hasMessageContaining("has been revoked");
    assertThatThrownBy(() -> fleet.admin(stub -> stub.revokeUser(named("admin"))))
        .hasMessageContaining("last admin");
    assertThat(fleet.agent("hq", "").first.getJobsList())
        .extracting(Assignment::getName)
        .containsExactly("j");
  }

  @Test
  void anotherControllerAtTheAddressIsRefused() {
    Invitation real = fleet.invite("hq", Role.AGENT, "");
    try (TestFleet other = new TestFleet(folder.resolve("other"))) {
      assertThatThrownBy(
              () ->
                  joinAsAgent(
                      new Invitation(other.controller.address(), real.fingerprint(), real.token())))
          .hasMessageContaining("is not the controller");
    }
    assertThat(joinAsAgent(real).member().getName()).isEqualTo("hq");
  }

  @Test
  void aMembersCertificateDoesNotPassForTheControllers() throws IOException {
    X509KeyManager member = (X509KeyManager) fleet.user("ann", Role.VIEWER).keyManager();
    String alias = member.chooseClientAlias(new String[] {"EC"}, null, null);
    Server server =
        NettyServerBuilder.forAddress(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                TlsServerCredentials.newBuilder()
                    .keyManager(
                        Certificates.presenting(
                            member.getPrivateKey(alias),
                            member.getCertificateChain(alias)[0],
                            fleet.controller.services().authority().certificate()))
                    .build())
            .build()
            .start();
    try {
      Invitation real = fleet.invite("hq", Role.AGENT, "");
      assertThatThrownBy(
              () ->
                  joinAsAgent(
                      new Invitation(
                          new Address("127.0.0.1", server.getPort()),
                          real.fingerprint(),
                          real.token())))
          .hasMessageContaining("is not the controller");
    } finally {
      server.shutdownNow();
    }
  }

  @Test
  void nobodyActsAsAnotherKindOrAnotherAgent() {
    ScriptedAgent hq = fleet.agent("hq", "");
    ScriptedAgent branch = fleet.agent("branch", "");
    fleet.apply("{name: j, agent: hq, source: a, targets: b}");
    assertThatThrownBy(() -> fleet.dial(hq.credential).call(dial -> dial.admin().listJobs(NOTHING)))
        .hasMessageContaining("hq is an agent, and cannot act as a user");
    assertThat(new ScriptedAgent(null, fleet.admin).end())
        .hasMessageContaining("cannot act as an agent");

    ScriptedAgent posing = new ScriptedAgent(branch.credential, fleet.dial(branch.credential));
    posing.hello("hq", Map.of());
    assertThat(posing.end())
        .hasMessageContaining("belongs to the agent branch, which cannot act as `hq`");
    assertThat(
            branch
                .report(
                    Run.newBuilder()
                        .setId("1")
                        .setJob("j")
                        .setAgent("hq")
                        .setOutcome(Run.Outcome.OK))
                .getRefusal())
        .isEqualTo("The job `j` is not assigned to branch");
    assertThat(fleet.job("j").hasLastRun()).isFalse();
  }

  @Test
  void rolesLimitWhatUsersDoAndTheAuditTrailSaysWhoDidIt() {
    fleet.apply("{name: j, agent: hq, source: a, targets: b}");
    Dial viewer = fleet.dial(fleet.user("vic", Role.VIEWER));
    Dial operator = fleet.dial(fleet.user("olga", Role.OPERATOR));
    Command.Builder command = Command.newBuilder().setSubject("j");

    assertThat(viewer.admin().listJobs(NOTHING).getJobsCount()).isEqualTo(1);
    assertThatThrownBy(
            () -> viewer.call(d -> d.admin().execute(command.setVerb("run").build()).next()))
        .hasMessageContaining("vic has the role viewer, and this needs operator");
    assertThatThrownBy(() -> viewer.call(d -> d.admin().pauseJob(named("j"))))
        .isInstanceOf(Refusal.class);
    assertThatThrownBy(
            () ->
                operator.call(
                    d ->
                        d.admin()
                            .execute(command.setVerb("ddl").addOptions("--execute").build())
                            .next()))
        .hasMessageContaining("needs admin");
    assertThatThrownBy(
            () -> operator.call(d -> d.admin().applyJobs(ApplyRequest.getDefaultInstance())))
        .hasMessageContaining("needs admin");
    assertThatThrownBy(
            () -> operator.call(d -> d.admin().invite(InviteRequest.getDefaultInstance())))
        .hasMessageContaining("needs admin");
    operator.call(d -> d.admin().pauseJob(named("j")));

    AuditEntry newest =
        fleet.admin(stub -> stub.listAudit(Page.newBuilder().setLimit(1).build())).getEntries(0);
    assertThat(List.of(newest.getActor(), newest.getAction(), newest.getSubject()))
        .containsExactly("olga", "pause", "j");
  }

  @Test
  void aCertificateIsRenewedBeforeItExpires() {
    Home home = Home.at(folder.resolve("ann"));
    Credential first = fleet.user("ann", Role.VIEWER).save(home);
    Dial dial = fleet.dial(first);
    assertThat(first.renewIfDue(dial, home, fleet.clock)).isSameAs(first);

    fleet.clock.skip(Duration.ofDays(40));
    first.renewIfDue(dial, home, fleet.clock);
    fleet.clock.skip(Duration.ofDays(60));

    assertThat(Credential.load(home, Credential.Kind.USER, fleet.clock).expiry())
        .isAfter(first.expiry().plus(Duration.ofDays(39)));
    assertThatThrownBy(() -> dial.call(d -> d.admin().listJobs(NOTHING)))
        .hasMessageContaining("expired");
  }
}
