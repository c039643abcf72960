package dev.rowferry.cli.fleet;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.BDDAssertions.then;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.ScreenshotCaret;
import dev.rowferry.cli.Cli;
import dev.rowferry.testing.ServerSettings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console in Chromium, over real processes. It leaves screenshots in target/console. */
class ConsoleBrowserTest {
  private static final String MARKUP = "<img src=x>";

  private static Playwright playwright;
  private static Browser browser;

  @TempDir Path folder;
  private Page page;
  private final List<String> faults = new ArrayList<>();

  @BeforeAll
  static void launch() {
    Path chromium = Path.of(ServerSettings.require("chromium", "ROWFERRY_TEST_CHROMIUM"));
    playwright =
        Playwright.create(
            new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
    browser =
        playwright
            .chromium()
            .launch(
                new BrowserType.LaunchOptions()
                    .setExecutablePath(chromium)
                    .setArgs(
                        List.of(
                            "--disable-background-networking",
                            "--disable-component-update",
                            "--disable-sync",
                            "--disable-quic",
                            "--disable-gpu",
                            "--no-first-run",
                            "--no-proxy-server",
                            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")));
    PlaywrightAssertions.setDefaultAssertionTimeout(60_000);
  }

  @AfterAll
  static void quit() {
    if (playwright != null) {
      playwright.close();
    }
  }

  @BeforeEach
  void openPage() {
    page = browser.newPage(new Browser.NewPageOptions().setViewportSize(1280, 720));
    page.setDefaultTimeout(60_000);
    page.onPageError(faults::add);
    page.onConsoleMessage(
        message -> {
          if (message.text().contains("Content Security Policy")) {
            faults.add(message.text());
          }
        });
  }

  @AfterEach
  void noScriptFailedAndNothingForeignWasAskedFor() {
    page.close();
    then(faults).isEmpty();
  }

  @Test
  void anAdminTakesAFleetFromEmptyToBusy() throws Exception {
    String address = Site.freeAddress();
    try (Site hub = new Site(folder.resolve("hub"));
        Site hq = new Site(folder.resolve("hq"))) {
      hub.start(
          "is listening", "controller", "start", "--listen", "127.0.0.1:0", "--console", address);
      String link = hub.cli.run("console").succeeds().out();
      then(link).matches("http://" + address + "/\\S+\\R");
      page.navigate(link.strip());
      assertThat(page.locator("#jobs")).containsText("No jobs yet");
      shoot("empty");

      Path shop = Site.source(folder.resolve("shop.db"));
      Site.sql(shop, "CREATE TABLE \"" + MARKUP + "\" (id INTEGER PRIMARY KEY)");
      Path reports = folder.resolve("reports.db");
      hq.connections(
          "shop: {url: 'sqlite:" + shop + "', preview: true}",
          "payroll: {url: 'sqlite:" + shop + "', preview: true, approve: true}",
          "private: {url: 'sqlite:" + shop + "'}",
          "reports: {url: 'sqlite:" + reports + "', write: true}");
      invite(hq);
      create();
      runAndResync(shop, reports);
      editBesideAnotherAdmin(hub);
      watchAndCancel(hub, shop);
      showTwoHundredJobs(hub);

      page.click("nav >> text=Agents");
      press("Revoke…");
      press("Revoke");
      assertThat(page.locator("#agents .state")).hasText("revoked");
      press("Log out");
      assertThat(page.locator("h1")).hasText("You are not logged in");
      shoot("logged-out");
    }
  }

  private void invite(Site agent) {
    page.click("nav >> text=Agents");
    page.fill("[name=name]", "hq");
    press("Invite");
    agent.join(page.textContent("#invitation").replace("rowferry agent start --join ", ""));
    assertThat(page.locator("#agents .state")).hasText("online");
    shoot("agents");
  }

  private void create() {
    page.click("nav >> text=Jobs");
    page.click("text=New job");
    page.selectOption("[name=agent]", "hq");
    page.waitForSelector("[name=source]:enabled");
    page.waitForLoadState();
    page.selectOption("[name=source]", "shop");
    assertThat(page.locator(".tables")).containsText(MARKUP);
    page.check("[name=table][value=t]");
    page.fill("input[name=name][required]", "shop copy");
    shoot("new-job");
    press("Continue to the editor");

    String draft = page.inputValue("textarea");
    submit(draft.replace("tables:", "tabels:"), "Save");
    assertThat(page.locator(".lines > :nth-child(5).fault")).containsText("tabels");
    shoot("editor-error");
    submit(draft.replace("connection: shop", "connection: private"), "Preview rows");
    assertThat(notice()).containsText("preview: true");
    submit(draft.replace("connection: shop", "connection: payroll"), "Preview rows");
    assertThat(notice()).containsText("waits for approval");
    submit(draft, "Preview rows");
    assertThat(page.locator("#output")).containsText("two");
    shoot("editor-preview");
    press("Table script");
    assertThat(page.locator("#output")).containsText("CREATE TABLE");
    press("Save");
    assertThat(state()).hasText("ok");
  }

  private void runAndResync(Path shop, Path reports) {
    press("Run now");
    assertThat(runs()).hasCount(1);
    then(Site.values(reports)).containsExactly("one", "two");

    Site.sql(reports, "INSERT INTO t VALUES (9, 'stray')");
    press("Resync…");
    assertThat(page.locator("h1")).hasText("Resync shop copy?");
    then(Site.values(reports)).contains("stray");
    page.check("[name=allow-deletes]");
    press("Resync");
    assertThat(runs()).hasCount(2);
    then(Site.values(reports)).containsExactly("one", "two");

    Site.sql(
        shop,
        "WITH RECURSIVE n(i) AS (SELECT 3 UNION ALL SELECT i + 1 FROM n WHERE i < 3000) INSERT INTO t SELECT i, 'more' FROM n");
    press("Run now");
    assertThat(runs()).hasCount(3);
    Site.sql(shop, "DELETE FROM t");
    press("Run now");
    assertThat(state()).hasText("failing");
    assertThat(notice()).containsText("--allow-deletes");
    then(Site.values(reports)).hasSize(3000);
    shoot("job-failing");
    press("Allow deletes…");
    press("Run and delete");
    assertThat(runs()).hasCount(5);
    then(Site.values(reports)).isEmpty();

    press("Pause");
    assertThat(state()).hasText("paused");
    press("Resume");
    assertThat(state()).hasText("ok");
  }

  private void editBesideAnotherAdmin(Site hub) {
    page.click("a:text-is('Edit')");
    String text = page.inputValue("textarea");
    hub.apply("other", text + "description: theirs\n").succeeds();
    submit(text + "description: " + MARKUP + "\n", "Save");
    assertThat(notice()).containsText("Nothing was saved");
    assertThat(page.locator("#checked")).containsText("-description: theirs");
    shoot("editor-conflict");
    press("Save");
    assertThat(page.locator(".description")).hasText(MARKUP);
    assertThat(page.locator("#versions details")).hasCount(3);
    assertThat(page.locator("main img")).hasCount(0);
  }

  private void watchAndCancel(Site hub, Path shop) {
    Site.sql(shop, "CREATE TABLE seed (v TEXT)", "INSERT INTO seed VALUES ('again')");
    hub.apply(
            "endless",
            """
            agent: hq
            source:
              connection: shop
              tables:
                numbers:
                  query: WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT seed.v FROM n CROSS JOIN seed WHERE i % 50 = 0
            targets: reports
            """)
        .succeeds();
    page.click("nav >> text=Jobs");
    page.click("#jobs >> text=endless");
    press("Run now");
    assertThat(page.locator("#progress")).containsText("rows/s");
    assertThat(page.locator("#log")).containsText("Started by admin");
    shoot("job-busy");
    press("Cancel run");
    assertThat(runs()).containsText("cancelled");
  }

  private void showTwoHundredJobs(Site hub) {
    List<String> command = new ArrayList<>(List.of("job", "apply"));
    for (int i = 0; i < 198; i++) {
      String agent = i < 60 ? "hq" : "branch-" + i % 9;
      String source = i % 29 == 0 ? "missing" : "shop";
      String text = "agent: %s\nsource: %s\ntargets: reports\n".formatted(agent, source);
      command.add(hub.cli.write("many/orders-" + i + ".yaml", text).toString());
    }
    hub.cli.run(command.toArray(String[]::new)).succeeds();
    page.click("nav >> text=Jobs");
    assertThat(page.locator(".squares a")).hasCount(200);
    assertThat(page.locator("#jobs .state").first()).hasText("refused");
    shoot("200-jobs");
    page.click(".pages >> text=Next");
    assertThat(page.locator(".pages")).containsText("page 2 of 4");
    page.fill("[name=q]", "SHOP COPY");
    page.press("[name=q]", "Enter");
    assertThat(page.locator(".map .node")).hasCount(3);
  }

  @Test
  void theDemoStaysUpAndItsWriterCanReplay() {
    Path demoFolder;
    try (Cli.Running demo = new Cli(folder).start("demo", "--console")) {
      Site.eventually(() -> then(Site.read(demo.outFile())).contains("ROWFERRY_HOME="));
      String printed = Site.read(demo.outFile());
      demoFolder = Path.of(printed.replaceFirst("(?s).*ROWFERRY_HOME=", "").strip()).getParent();
      page.navigate(
          printed.lines().filter(line -> line.startsWith("http")).findFirst().orElseThrow());
      assertThat(page.locator(".map .node.ok")).hasCount(7);
      shoot("demo");

      page.click(".map >> text=load-reports >> visible=true");
      press("Replay…");
      page.fill("[name=from]", "1");
      shoot("confirm");
      press("Replay");
      assertThat(page.locator("#log")).containsText("replay --from=1");
      assertThat(runs().first()).containsText("admin");
      assertThat(runs().first().locator(".state")).hasText("ok");
      shoot("job");

      demo.process().destroy();
      demo.await();
      assertThat(page.locator("#stale")).isVisible();
    }
    then(demoFolder).doesNotExist();
  }

  private void press(String button) {
    page.click("button:text-is('" + button + "')");
  }

  private void submit(String text, String button) {
    page.fill("textarea", text);
    press(button);
  }

  private Locator state() {
    return page.locator("h1 .state");
  }

  private Locator notice() {
    return page.locator(".notice.failing");
  }

  private Locator runs() {
    return page.locator("#history tbody tr");
  }

  private void shoot(String name) {
    page.screenshot(
        new Page.ScreenshotOptions()
            .setFullPage(true)
            .setCaret(ScreenshotCaret.INITIAL)
            .setPath(Path.of("target/console", name + ".png")));
  }
}
