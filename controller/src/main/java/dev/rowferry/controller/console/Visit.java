package dev.rowferry.controller.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.rowferry.controller.console.Logins.Login;
import dev.rowferry.proto.enrol.Problems;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.wire.Member;
import dev.rowferry.proto.wire.Role;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One request of a user who is logged in. */
public final class Visit {
  private static final TemplateEngine TEMPLATES =
      TemplateEngine.createPrecompiled(ContentType.Html);

  /** A question before an action, whose form goes back to the address that asked it. */
  public record Confirmation(
      String title, String consequence, String button, String back, Set<Field> fields) {}

  /** What a confirmation may also ask. */
  public enum Field {
    LOG_RANGE,
    ALLOW_DELETES
  }

  private final Context http;
  private final Login login;
  private final long now;

  Visit(Context http, Login login, long now) {
    this.http = http;
    this.login = login;
    this.now = now;
  }

  Login login() {
    return login;
  }

  public Member user() {
    return login.user();
  }

  public String formToken() {
    return login.formToken();
  }

  public long now() {
    return now;
  }

  public String path() {
    return http.path();
  }

  /** Only for hiding buttons: the services check the role themselves. */
  public boolean has(Role role) {
    return user().getRole().getNumber() >= role.getNumber();
  }

  /** A field of the form or the query, or empty. */
  public String field(String name) {
    return requireNonNullElse(
        http.method().equals(HandlerType.GET) ? http.queryParam(name) : http.formParam(name), "");
  }

  public List<String> fields(String name) {
    return http.method().equals(HandlerType.GET) ? http.queryParams(name) : http.formParams(name);
  }

  int number(String name, int usual) {
    String text = field(name).strip();
    if (!text.matches("[0-9]{0,9}")) {
      throw new InvalidInput(
          "`" + name + "` is not a whole number", "Give one of up to nine digits");
    }
    return text.isEmpty() ? usual : Integer.parseInt(text);
  }

  String pathPart(String name) {
    return http.pathParam(name);
  }

  /** Whether the user has answered yes. If not, the question is shown. */
  boolean confirmed(Confirmation question) {
    boolean confirmed = field("confirmed").equals("yes");
    if (!confirmed) {
      show("confirm", question);
    }
    return confirmed;
  }

  void show(String template, Object page) {
    render(http, template, Map.of("visit", this, "page", page));
  }

  void goTo(String path) {
    http.redirect(path, HttpStatus.SEE_OTHER);
  }

  void refuse(HttpStatus status, Failure failure) {
    http.status(status);
    show("refused", Problems.of(failure));
  }

  static void refuseStranger(Context http, HttpStatus status, Failure failure) {
    render(http.status(status), "refused", Map.of("page", Problems.of(failure)));
  }

  private static void render(Context http, String template, Map<String, Object> parameters) {
    StringOutput html = new StringOutput();
    TEMPLATES.render(template + ".jte", parameters, html);
    http.contentType("text/html; charset=utf-8").result(html.toString().getBytes(UTF_8));
  }
}
