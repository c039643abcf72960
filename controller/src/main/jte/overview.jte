@import dev.rowferry.controller.console.*
@import dev.rowferry.proto.Names
@import dev.rowferry.proto.wire.*
@param Visit visit
@param Overview page
@template.layout(visit = visit, title = "Jobs", refreshSeconds = 5, body = @`
  <div class="title">
    <h1>Jobs</h1>
    <form action="/" class="actions">
      <input type="search" name="q" value="${page.filter().text()}" aria-label="Search" placeholder="Job, agent, feed or connection">
      @if(page.filter().narrows())<a class="button" href="/">Show all</a>@endif
      @if(visit.has(Role.ADMIN))<a class="button primary" href="/new">New job</a>@endif
    </form>
  </div>
  <div id="counts" class="counts" data-live>
    @for(Health health : Health.values())
      !{int count = page.counts().getOrDefault(health, 0);}
      <a class="card ${count == 0 ? "paused" : health.css()}" href="/?health=${health.css()}"><b>${Words.count(count)}</b> ${health.css()}</a>
    @endfor
    <a class="card ${page.agents().isEmpty() ? "paused" : page.online() < page.agents().size() ? "waiting" : "ok"}" href="/agents"><b>${page.online()} of ${page.agents().size()}</b> agents online</a>
  </div>
  <div id="map" data-live>
    @if(!page.matching().isEmpty())
      <section class="card">
        @if(page.isDrawn())
          @template.map(map = new FlowMap(page.lanes()))
        @else
          <div class="lanes">
            @for(Overview.Lane lane : page.lanesWorstFirst())
              <div>
                <a href="${lane.link()}">${lane.agent()}</a> <span class="state ${lane.health().css()}">${lane.state()}</span>
                <small>${lane.summary()}</small>
                <div class="squares">@for(JobView job : lane.jobs())<a class="${Health.of(job).css()}" tabindex="-1" href="${Words.jobPath(job.getDefinition().getName())}" title="${job.getDefinition().getName()}: ${Names.of(job.getState())}"></a>@endfor</div>
              </div>
            @endfor
          </div>
        @endif
      </section>
    @endif
  </div>
  <section id="jobs" class="card" data-live>
    @if(page.counts().isEmpty())
      <div class="empty">
        <h2>No jobs yet</h2>
        <p>An admin can <a href="/agents">invite an agent</a> near your databases, then <a href="/new">create a job</a> for it here or with <code>rowferry job apply</code>.</p>
      </div>
    @elseif(page.matching().isEmpty())
      <div class="empty"><h2>No job matches</h2></div>
    @else
      <table>
        <thead><tr><th>Job</th><th>State</th><th>Agent</th><th>Schedule</th><th>Last run</th><th class="number">Rows</th><th>Next run</th><th class="number" title="Time since the last success">Lag</th></tr></thead>
        <tbody>
        @for(JobView job : page.shown())
          <tr>
            <td>
              <a href="${Words.jobPath(job.getDefinition().getName())}">${job.getDefinition().getName()}</a>
              @if(job.hasProblem())<small>${Words.shorten(job.getProblem().getProblem(), 70)}</small>@endif
            </td>
            <td><span class="state ${Health.of(job).css()}">${Names.of(job.getState())}</span></td>
            <td>${Overview.agentOf(job)}</td>
            <td>${job.getDefinition().getSchedule()}</td>
            <td>${Words.ago(job.getLastRun().getStartedAt(), visit.now())}</td>
            <td class="number">${job.hasLastRun() ? Words.count(Words.rows(job.getLastRun())) : "–"}</td>
            <td>${Words.until(job.getNextRunAt(), visit.now())}</td>
            <td class="number">${Words.since(job.getLastSuccessAt(), visit.now())}</td>
          </tr>
        @endfor
        </tbody>
      </table>
      @if(page.pages() > 1)
        <div class="actions pages">
          <span>${Words.count(page.matching().size(), "job")}, page ${page.page()} of ${page.pages()}</span>
          @if(page.page() > 1)<a class="button" href="${page.filter().link(page.page() - 1)}">Previous</a>@endif
          @if(page.page() < page.pages())<a class="button" href="${page.filter().link(page.page() + 1)}">Next</a>@endif
        </div>
      @endif
    @endif
  </section>
`)
