@import dev.rowferry.controller.console.*
@import dev.rowferry.proto.wire.Applied
@param Visit visit
@param EditorPage.Page page
!{String title = page.version() == 0 ? "New job" : "Edit " + page.name();}
!{var faults = page.faults();}
@template.layout(visit = visit, title = title, body = @`
  <form method="post" action="/editor">
    <input type="hidden" name="token" value="${visit.formToken()}">
    <input type="hidden" name="name" value="${page.name()}">
    <input type="hidden" name="version" value="${page.version()}">
    <div class="title">
      <h1>${title}</h1>
      <div class="actions">
        <button name="action" value="check">Check</button>
        <button name="action" value="preview">Preview rows</button>
        <button name="action" value="ddl">Table script</button>
        <button name="action" value="save" class="primary">Save</button>
      </div>
    </div>
    @if(page.problem() != null)@template.problem(problem = page.problem())@endif
    <div class="card editor">
      <div class="lines" aria-hidden="true">
        @for(int line = 1; line <= page.lines(); line++)
          @if(faults.containsKey(line))<div class="fault"><span>${faults.get(line)}</span></div>@else<div></div>@endif
        @endfor
      </div>
      <textarea name="text" aria-label="Job file" wrap="off" spellcheck="false">
${page.text()}</textarea>
    </div>
  </form>
  @if(page.checked() != null)
    !{Applied checked = page.checked();}
    <section id="checked" class="card">
      <h2>
        @if(checked.getEffect() == Applied.Effect.UNCHANGED)Nothing has changed
        @else The file is valid. Saving makes version ${checked.getVersion()} of ${checked.getName()}
        @endif
      </h2>
      @for(String warning : checked.getWarningsList())<p class="notice waiting">${warning}.</p>@endfor
      @if(checked.getDiffCount() > 0)
        <pre>@for(String line : checked.getDiffList())<span class="diff ${line.startsWith("+") ? "ok" : line.startsWith("-") ? "failing" : ""}">${line}</span>@endfor</pre>
      @endif
    </section>
  @endif
  @if(!page.output().isEmpty())
    <section id="output" class="card">
      <h2>${visit.field("action").equals("ddl") ? "Table script" : "First rows"} <small>nothing was saved or written</small></h2>
      <pre>${page.output().stripTrailing()}</pre>
    </section>
  @endif
`)
