@import dev.rowferry.controller.console.*
@param Visit visit
@param NewJobPage.Page page
@template.layout(visit = visit, title = "New job", body = @`
  <div class="title">
    <h1>New job</h1>
    <form method="post" action="/editor">
      <input type="hidden" name="token" value="${visit.formToken()}">
      <input type="hidden" name="name" value="job">
      <button name="action" value="blank">Start from an empty file</button>
    </form>
  </div>
  @if(page.problem() != null)@template.problem(problem = page.problem())@endif
  <form method="post" action="/new">
    <input type="hidden" name="token" value="${visit.formToken()}">
    <section class="card">
      <h2>1. Where to read</h2>
      @if(page.agents().isEmpty())<p>No agent is online. <a href="/agents">Invite one</a> first.</p>@endif
      <div class="fields">
        @template.choice(visit = visit, name = "agent", label = "Agent", options = page.agents())
        @template.choice(visit = visit, name = "source", label = "Source", options = page.sources())
      </div>
    </section>
    @if(page.sources().contains(visit.field("source")) && page.problem() == null)
      <section class="card">
        <h2>2. Which tables <small>with none ticked, every table</small></h2>
        <div class="tables">
          @for(String table : page.tables())
            <label class="check"><input type="checkbox" name="table" value="${table}"> ${table}</label>
          @endfor
        </div>
      </section>
      <section class="card">
        <h2>3. Where to write, and when</h2>
        <div class="fields">
          <label>Target
            <select name="target">
              @for(String target : page.targets())<option value="${target}">${target}</option>@endfor
              <option value="">A feed, in a drop that you name next</option>
            </select>
          </label>
          <label>Schedule
            <select name="every">
              <option value="">On demand</option>
              <option value="1m">Every minute</option>
              <option value="15m">Every 15 minutes</option>
              <option value="1h">Every hour</option>
            </select>
          </label>
          <label>Name <input name="name" required maxlength="100"></label>
          <button class="primary" name="step" value="write">Continue to the editor</button>
        </div>
      </section>
    @endif
  </form>
`)
