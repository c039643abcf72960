@import dev.rowferry.controller.console.*
@import dev.rowferry.proto.Names
@import dev.rowferry.proto.wire.*
@param Visit visit
@param AgentsPage.Page page
@template.layout(visit = visit, title = "Agents", refreshSeconds = 3, body = @`
  <div class="title"><h1>Agents</h1></div>
  @if(page.invited() != null)
    <div class="notice ok">
      <strong>Run this on the agent's machine before ${Words.time(page.invited().getExpiresAt())} UTC.</strong>
      <code id="invitation">rowferry agent start --join ${page.invited().getInvitation()}</code>
      <span>It is shown only once. Keep it as you would a password.</span>
    </div>
  @endif
  <section id="agents" class="card" data-live>
    @if(page.agents().isEmpty())
      <div class="empty">
        <h2>No agents yet</h2>
        <p>An agent runs jobs near your databases, and keeps their passwords to itself.</p>
      </div>
    @else
      <table>
        <thead><tr><th>Agent</th><th>State</th><th>Pool</th><th>Version</th><th class="number">Jobs</th><th>Connections</th><th>Joined (UTC)</th><th></th></tr></thead>
        <tbody>
        @for(AgentView agent : page.agents())
          !{String name = agent.getMember().getName();}
          <tr>
            <td><a href="/?agent=${Words.encode(name)}">${name}</a></td>
            <td><span class="state ${Health.of(agent).css()}">${Names.of(agent.getState())}</span></td>
            <td>${agent.getMember().getPool()}</td>
            <td>${agent.getInventory().getVersion()}</td>
            <td class="number">${agent.getJobs()}</td>
            <td>@for(ConnectionFacts connection : agent.getInventory().getConnectionsList())<span class="tag">${connection.getName()}${connection.getWrite() ? " (write)" : ""}</span> @endfor</td>
            <td>${Words.time(agent.getMember().getJoinedAt())}</td>
            <td class="number">
              @if(visit.has(Role.ADMIN) && agent.getState() != AgentView.State.REVOKED)
                @template.button(visit = visit, path = "/agents/" + Words.encode(name) + "/revoke", label = "Revoke…")
              @endif
            </td>
          </tr>
        @endfor
        </tbody>
      </table>
    @endif
  </section>
  @if(visit.has(Role.ADMIN))
    <form class="card" method="post" action="/agents">
      <input type="hidden" name="token" value="${visit.formToken()}">
      <h2>Invite an agent</h2>
      <div class="fields">
        <label>Name <input name="name" required maxlength="100"></label>
        <label>Pool <input name="pool" placeholder="none"></label>
        <label>Members that may use it <input name="uses" type="number" min="1" value="1"></label>
        <button class="primary">Invite</button>
      </div>
    </form>
  @endif
`)
