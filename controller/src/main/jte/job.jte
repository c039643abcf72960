@import dev.rowferry.controller.console.*
@import dev.rowferry.proto.Names
@import dev.rowferry.proto.wire.*
@param Visit visit
@param JobPages.Page page
!{JobView job = page.job();}
!{Definition definition = job.getDefinition();}
!{String path = Words.jobPath(definition.getName());}
@template.layout(visit = visit, title = definition.getName(), refreshSeconds = 1, body = @`
  <div id="title" class="title" data-live>
    <h1>${definition.getName()} <span class="state ${Health.of(job).css()}">${Names.of(job.getState())}</span></h1>
    <div class="actions">
      @if(visit.has(Role.OPERATOR))
        @if(job.hasCurrentRun())
          @template.button(visit = visit, path = path + "/cancel", label = "Cancel run", kind = "danger")
        @else
          @template.button(visit = visit, path = path + "/run", label = "Run now", kind = "primary")
        @endif
        @template.button(visit = visit, path = path + (job.getPaused() ? "/resume" : "/pause"), label = job.getPaused() ? "Resume" : "Pause")
        @if(job.getProblem().getRemedy().contains("--allow-deletes"))
          @template.button(visit = visit, path = path + "/force", label = "Allow deletes…")
        @endif
        @template.button(visit = visit, path = path + "/resync", label = "Resync…")
        @if(definition.getSource().isEmpty())
          @template.button(visit = visit, path = path + "/replay", label = "Replay…")
        @endif
      @endif
      @if(visit.has(Role.ADMIN))<a class="button" href="${path}/edit">Edit</a>@endif
    </div>
  </div>
  @if(!definition.getDescription().isEmpty())<p class="description">${definition.getDescription()}</p>@endif
  <div id="problem" data-live>
    @if(job.hasProblem())
      @template.problem(problem = job.getProblem())
    @elseif(page.lastFailure().isPresent())
      !{Run failed = page.lastFailure().get();}
      @template.problem(problem = failed.getProblem(), kind = "paused", heading = "Last error, at " + Words.time(failed.getStartedAt()) + " UTC")
    @endif
  </div>
  <div id="progress" data-live>
    @if(job.hasCurrentRun())
      <div class="notice running">
        <strong>Running for ${Words.since(job.getCurrentRun().getStartedAt(), visit.now())}</strong>
        <span>${page.progress()}</span>
      </div>
    @endif
  </div>
  <dl id="facts" class="card facts" data-live>
    <div><dt>Agent</dt><dd>${Overview.agentOf(job)}</dd></div>
    <div><dt>From</dt><dd>${definition.getSource().isEmpty() ? "feed " + definition.getFeed() : definition.getSource()}</dd></div>
    <div><dt>To</dt><dd>${definition.getTargetsCount() == 0 ? "feed " + definition.getFeed() : String.join(", ", definition.getTargetsList())}</dd></div>
    <div><dt>Schedule</dt><dd>${definition.getSchedule()}</dd></div>
    <div><dt>Last run</dt><dd>${Words.ago(job.getLastRun().getStartedAt(), visit.now())}</dd></div>
    <div><dt>Next run</dt><dd>${Words.until(job.getNextRunAt(), visit.now())}</dd></div>
    <div><dt>Lag</dt><dd>${Words.since(job.getLastSuccessAt(), visit.now())}</dd></div>
  </dl>
  <div id="charts" class="halves" data-live>
    @if(!page.runs().isEmpty())
      @template.chart(chart = Chart.of("Rows per run", page.runs(), Words::rows, Words::count))
      @template.chart(chart = Chart.of("Duration per run", page.runs(), Words::millis, Words::duration))
    @endif
  </div>
  <section class="card">
    <h2>Output <small>times in UTC</small></h2>
    <div class="log"><pre id="log" data-live>@for(LogLine line : page.lines())<time>${Words.time(line.getAt())}</time>  ${line.getText()}
@endfor${page.lines().isEmpty() ? "Nothing yet." : ""}</pre></div>
  </section>
  <section id="history" class="card" data-live>
    <h2>History</h2>
    @if(page.runs().isEmpty())
      <p>This job has not finished a run yet.</p>
    @else
      <table>
        <thead><tr><th>Started (UTC)</th><th>Outcome</th><th>By</th><th>Agent</th><th class="number">Version</th><th class="number">Log</th><th class="number">Upserted</th><th class="number">Deleted</th><th class="number">Rejected</th><th class="number">Duration</th></tr></thead>
        <tbody>
        @for(Run run : page.runs())
          <tr>
            <td>${Words.time(run.getStartedAt())}</td>
            <td><span class="state ${Health.of(run).css()}" title="${run.getProblem().getProblem()}">${Names.of(run.getOutcome())}</span></td>
            <td>${run.getStartedBy()}</td>
            <td>${run.getAgent()}</td>
            <td class="number">${run.getVersion()}</td>
            <td class="number">${run.getSequence() == 0 ? "–" : String.valueOf(run.getSequence())}</td>
            <td class="number">${Words.count(Words.sum(run, TableCount::getUpserted))}</td>
            <td class="number">${Words.count(Words.sum(run, TableCount::getDeleted))}</td>
            <td class="number">${Words.count(Words.sum(run, TableCount::getRejected))}</td>
            <td class="number">${Words.duration(Words.millis(run))}</td>
          </tr>
        @endfor
        </tbody>
      </table>
    @endif
  </section>
  <section id="versions" class="card" data-live>
    <h2>Definition</h2>
    @for(Definition version : page.versions())
      <details open="${version.getVersion() == definition.getVersion()}">
        <summary>Version ${version.getVersion()}, by ${version.getAuthor()} at ${Words.time(version.getAppliedAt())} UTC</summary>
        <pre>${version.getText()}</pre>
      </details>
    @endfor
  </section>
`)
