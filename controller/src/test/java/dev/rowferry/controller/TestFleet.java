package dev.rowferry.controller;

import dev.rowferry.proto.Home;
import dev.rowferry.proto.enrol.Credential;
import dev.rowferry.proto.enrol.Dial;
import dev.rowferry.proto.enrol.Invitation;
import dev.rowferry.proto.wire.AdminGrpc;
import dev.rowferry.proto.wire.ApplyReply;
import dev.rowferry.proto.wire.ApplyRequest;
import dev.rowferry.proto.wire.Down;
import dev.rowferry.proto.wire.InviteRequest;
import dev.rowferry.proto.wire.JobFile;
import dev.rowferry.proto.wire.JobView;
import dev.rowferry.proto.wire.Named;
import dev.rowferry.proto.wire.Role;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A real controller on a loopback port, with its admin logged in. */
public final class TestFleet implements AutoCloseable {
  public final TestClock clock = new TestClock();
  public final Home home;
  public final Controller controller;
  public final Dial admin;
  private final List<Dial> dials = new ArrayList<>();

  public TestFleet(Path folder) {
    this(folder, Controller.Settings.LOOPBACK);
  }

  public TestFleet(Path folder, Controller.Settings settings) {
    home = Home.at(folder);
    controller = Controller.start(home, settings, clock);
    admin = dial(Credential.load(home, Credential.Kind.USER, clock));
  }

  public Dial dial(Credential credential) {
    Dial dial = Dial.as(credential.at(controller.address()), Map.of());
    dials.add(dial);
    return dial;
  }

  public <T> T admin(Function<AdminGrpc.AdminBlockingStub, T> call) {
    return admin.call(dial -> call.apply(dial.admin()));
  }

  public Invitation invite(String name, Role role, String pool) {
    return Invitation.parse(
        admin(
                stub ->
                    stub.invite(
                        InviteRequest.newBuilder()
                            .setName(name)
                            .setRole(role)
                            .setPool(pool)
                            .build()))
            .getInvitation());
  }

  public Credential user(String name, Role role) {
    return Credential.join(invite(name, role, ""), Credential.Kind.USER, Map.of());
  }

  /** A connected agent with a read-only connection {@code a} and a writable one, {@code b}. */
  public ScriptedAgent agent(String name, String pool) {
    return connect(
        Credential.join(invite(name, Role.AGENT, pool), Credential.Kind.AGENT, Map.of()), Map.of());
  }

  public ScriptedAgent connect(Credential credential, Map<String, Long> epochs) {
    ScriptedAgent agent = new ScriptedAgent(credential, dial(credential));
    agent.hello(credential.member().getName(), epochs);
    agent.first = agent.next(Down::hasAssignments).getAssignments();
    return agent;
  }

  public ApplyReply apply(String... texts) {
    ApplyRequest.Builder request = ApplyRequest.newBuilder();
    for (String text : texts) {
      request.addFiles(JobFile.newBuilder().setFileName("job.yaml").setText(text));
    }
    return admin(stub -> stub.applyJobs(request.build()));
  }

  public JobView job(String name) {
    return admin(stub -> stub.getJob(named(name)));
  }

  public static Named named(String name) {
    return Named.newBuilder().setName(name).build();
  }

  @Override
  public void close() {
    dials.forEach(Dial::close);
    controller.close();
  }
}
