@param dev.rowferry.controller.console.Visit visit = null
@param dev.rowferry.proto.wire.Problem page
@template.layout(visit = visit, title = page.getProblem(), body = @`
  <section class="card dialog">
    <h1>${page.getProblem()}</h1>
    <p>${page.getRemedy()}.</p>
    @if(visit != null)<a class="button" href="/">All jobs</a>@endif
  </section>
`)
