@import dev.rowferry.controller.console.Visit
@param Visit visit
@param Visit.Confirmation page
@template.layout(visit = visit, title = page.title(), body = @`
  <form class="card dialog" method="post">
    <input type="hidden" name="token" value="${visit.formToken()}">
    <input type="hidden" name="confirmed" value="yes">
    <h1>${page.title()}</h1>
    <p>${page.consequence()}</p>
    @if(page.fields().contains(Visit.Field.LOG_RANGE))
      <div class="fields">
        <label>First log <input name="from" type="number" min="1" required></label>
        <label>Last log <input name="to" type="number" min="1" placeholder="the newest"></label>
      </div>
    @endif
    @if(page.fields().contains(Visit.Field.ALLOW_DELETES))
      <label class="check"><input type="checkbox" name="allow-deletes"> Go on past the guard against mass deletes</label>
    @endif
    <div class="actions">
      <button class="danger">${page.button()}</button>
      <a class="button" href="${page.back()}">Go back</a>
    </div>
  </form>
`)
