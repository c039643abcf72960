@import dev.rowferry.controller.console.Visit
@import dev.rowferry.proto.Names
@param Visit visit
@param String title
@param gg.jte.Content body
@param int refreshSeconds = 0
<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · Rowferry</title>
  <link rel="icon" href="/icon.svg">
  <link rel="stylesheet" href="/console.css">
  <script src="/console.js" defer></script>
</head>
<body data-refresh="${refreshSeconds}">
<header>
  <a class="brand" href="/"><img src="/icon.svg" alt="" width="24" height="24">Rowferry</a>
  @if(visit != null)
    <nav>
      <a href="/" aria-current="${String.valueOf(!visit.path().startsWith("/agents"))}">Jobs</a>
      <a href="/agents" aria-current="${String.valueOf(visit.path().startsWith("/agents"))}">Agents</a>
    </nav>
    <span>${visit.user().getName()} (${Names.of(visit.user().getRole())})</span>
    @template.button(visit = visit, path = "/logout", label = "Log out")
  @endif
</header>
<main>
  <p id="stale" class="notice waiting" role="alert" hidden>This page is out of date: the controller does not answer, or the login has ended.</p>
  ${body}
</main>
</body>
</html>
