package dev.rowferry.controller.console;

import dev.rowferry.controller.Services;
import dev.rowferry.controller.console.Visit.Confirmation;
import dev.rowferry.proto.wire.AgentView;
import dev.rowferry.proto.wire.InviteReply;
import dev.rowferry.proto.wire.InviteRequest;
import dev.rowferry.proto.wire.Role;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lists, invites and revokes agents. */
public final class AgentsPage {
  public record Page(List<AgentView> agents, @Nullable InviteReply invited) {}

  private final Services services;

  AgentsPage(Services services) {
    this.services = services;
  }

  void show(Visit visit) {
    visit.show("agents", new Page(services.members().agents(visit.user()), null));
  }

  void invite(Visit visit) {
    InviteRequest request =
        InviteRequest.newBuilder()
            .setRole(Role.AGENT)
            .setName(visit.field("name").strip())
            .setPool(visit.field("pool").strip())
            .setUses(visit.number("uses", 1))
            .build();
    InviteReply invited = services.members().invite(visit.user(), request);
    visit.show("agents", new Page(services.members().agents(visit.user()), invited));
  }

  void revoke(Visit visit) {
    services.access().require(visit.user(), Role.ADMIN);
    String name = visit.pathPart("name");
    if (visit.confirmed(
        new Confirmation(
            "Revoke " + name + "?",
            "The agent stops its jobs, forgets them and exits. It needs a new invitation to join again.",
            "Revoke",
            "/agents",
            Set.of()))) {
      services.members().revokeAgent(visit.user(), name);
      visit.goTo("/agents");
    }
  }
}
