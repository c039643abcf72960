package dev.rowferry.controller.console;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rowferry.controller.Services;
import dev.rowferry.controller.console.Logins.Login;
import dev.rowferry.proto.enrol.Refusal;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import java.time.Clock;
import java.util.Map;
import java.util.function.Consumer;

/** Every address of the console. Only the login and the static files are open to strangers. */
final class Routes {
  private static final String CONTENT_POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
  private static final Map<String, String> FILES =
      Map.of(
          "console.css", "text/css", "console.js", "text/javascript", "icon.svg", "image/svg+xml");

  private final Services services;
  private final Logins logins;
  private final Clock clock;

  Routes(Services services, Logins logins, Clock clock) {
    this.services = services;
    this.logins = logins;
    this.clock = clock;
  }

  void addTo(RoutesConfig routes) {
    routes.before(
        http ->
            http.header("Content-Security-Policy", CONTENT_POLICY)
                .header("X-Content-Type-Options", "nosniff")
                .header("Referrer-Policy", "no-referrer")
                .header("Cache-Control", "no-store"));
    FILES.forEach(
        (name, type) ->
            routes.get(
                "/" + name,
                http ->
                    http.contentType(type)
                        .result(requireNonNull(Routes.class.getResourceAsStream(name)))));
    routes.get("/login", this::logIn);
    routes.post("/logout", page(this::logOut));
    routes.get("/", page(visit -> visit.show("overview", Overview.of(services, visit))));

    JobPages jobs = new JobPages(services);
    routes.get("/jobs/{name}", page(jobs::show));
    routes.post("/jobs/{name}/{action}", page(jobs::act));

    NewJobPage newJob = new NewJobPage(services);
    routes.get("/new", page(newJob::show));
    routes.post("/new", page(newJob::choose));

    EditorPage editor = new EditorPage(services);
    routes.get("/jobs/{name}/edit", page(editor::open));
    routes.post("/editor", page(editor::submit));

    AgentsPage agents = new AgentsPage(services);
    routes.get("/agents", page(agents::show));
    routes.post("/agents", page(agents::invite));
    routes.post("/agents/{name}/revoke", page(agents::revoke));

    routes.get(
        "/*",
        page(
            visit ->
                visit.refuse(
                    HttpStatus.NOT_FOUND,
                    new Failure("There is no such page", "Start again from the list of jobs"))));
    routes.exception(
        Failure.class, (failure, http) -> Visit.refuseStranger(http, status(failure), failure));
  }

  private Handler page(Consumer<Visit> page) {
    return http -> {
      Login login = logins.find(http.cookie(cookieName(http)));
      Visit visit = new Visit(http, login, clock.millis());
      try {
        if (!http.method().equals(HandlerType.GET)) {
          login.requireFormToken(http.formParam("token"));
        }
        page.accept(visit);
      } catch (Failure e) {
        visit.refuse(status(e), e);
      }
    };
  }

  private void logIn(Context http) {
    Login login = logins.redeem(requireNonNullElse(http.queryParam("token"), ""));
    // Not Strict, which would withhold it after a click on the link in another site's page.
    http.header(
        "Set-Cookie",
        cookieName(http)
            + "="
            + login.id()
            + "; Path=/; HttpOnly; SameSite=Lax"
            + (http.req().isSecure() ? "; Secure" : ""));
    http.redirect("/", HttpStatus.SEE_OTHER);
  }

  private void logOut(Visit visit) {
    logins.end(visit.login());
    visit.goTo("/");
  }

  /** Browsers share cookies among a host's ports, and two consoles may share a host. */
  private static String cookieName(Context http) {
    return "rowferry-" + http.req().getLocalPort();
  }

  private static HttpStatus status(Failure failure) {
    if (failure instanceof Refusal refusal) {
      return refusal.reason() == Refusal.Reason.NOT_A_MEMBER
          ? HttpStatus.UNAUTHORIZED
          : HttpStatus.FORBIDDEN;
    }
    return failure instanceof InvalidInput ? HttpStatus.BAD_REQUEST : HttpStatus.CONFLICT;
  }
}
