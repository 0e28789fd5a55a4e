package io.towtank.scenarios.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.towtank.Programs;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A headless Chromium, and as much of the WebDriver protocol as the tests need. */
final class Browser implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Pattern PORT = Pattern.compile("started successfully on port (\\d+)");

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Process driver;
    private String address = "";

    private Browser(Process driver) {
        this.driver = driver;
    }

    static Browser start() throws IOException, InterruptedException {
        Path binary = Programs.find("chromium", "chromium-browser", "google-chrome", "chrome");
        Browser browser =
                new Browser(new ProcessBuilder(Programs.find("chromedriver").toString(), "--port=0")
                        .redirectErrorStream(true)
                        .start());
        try {
            browser.connect(binary);
            return browser;
        } catch (IOException | InterruptedException | RuntimeException problem) {
            browser.close();
            throw problem;
        }
    }

    private void connect(Path binary) throws IOException, InterruptedException {
        BufferedReader output = driver.inputReader(UTF_8);
        String port = output.lines()
                .map(PORT::matcher)
                .filter(Matcher::find)
                .findFirst()
                .orElseThrow(() -> new IOException("chromedriver did not start"))
                .group(1);
        address = "http://127.0.0.1:" + port + "/session";
        List<String> flags = new ArrayList<>(List.of(
                "--headless",
                "--window-size=1300,1400",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-dev-shm-usage",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync"));
        if ("root".equals(System.getProperty("user.name"))) {
            // Chromium refuses to start as root with its sandbox.
            flags.add("--no-sandbox");
        }
        Fields wanted = Fields.of(
                "goog:chromeOptions", Fields.of("binary", binary.toString(), "args", flags),
                "goog:loggingPrefs", Fields.of("browser", "SEVERE"),
                "timeouts", Fields.of("implicit", PATIENCE.toMillis() / 2));
        Fields session = (Fields) post("", Fields.of("capabilities", Fields.of("alwaysMatch", wanted)));
        address += "/" + session.string("sessionId");
    }

    /** Opens a report, and waits until it has drawn itself. */
    void open(Path page) throws IOException, InterruptedException {
        post("/url", Fields.of("url", page.toUri().toString()));
        find("body[data-ready]");
    }

    /** The value of a JavaScript expression, as text. */
    String evaluate(String expression) throws IOException, InterruptedException {
        return (String)
                post("/execute/sync", Fields.of("script", "return String(" + expression + ")", "args", List.of()));
    }

    String text(String selector) throws IOException, InterruptedException {
        return evaluate("document.querySelector('" + selector + "').innerText");
    }

    /** Clicks with the mouse, that many pixels from the element's centre. */
    void click(String selector, int right, int down) throws IOException, InterruptedException {
        List<Fields> moves = List.of(
                Fields.of("type", "pointerMove", "origin", find(selector), "x", right, "y", down, "duration", 0),
                Fields.of("type", "pointerDown", "button", 0),
                Fields.of("type", "pointerUp", "button", 0));
        post("/actions", Fields.of("actions", List.of(Fields.of("type", "pointer", "id", "mouse", "actions", moves))));
    }

    void type(String selector, String keys) throws IOException, InterruptedException {
        Fields element = find(selector);
        post("/element/" + element.string(element.keyAt(0)) + "/value", Fields.of("text", keys));
    }

    /** What the page has logged as errors since the last call. */
    List<?> errors() throws IOException, InterruptedException {
        return (List<?>) post("/se/log", Fields.of("type", "browser"));
    }

    private Fields find(String selector) throws IOException, InterruptedException {
        return (Fields) post("/element", Fields.of("using", "css selector", "value", selector));
    }

    private Object post(String path, Fields body) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create(address + path))
                .timeout(PATIENCE)
                .POST(HttpRequest.BodyPublishers.ofString(Json.text(body)))
                .build();
        HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() != 200) {
            throw new IOException(path + ": " + response.body());
        }
        return Objects.requireNonNullElse(
                Json.parse(response.body(), "chromedriver").get("value"), "");
    }

    /** Ending the session removes the browser's profile. */
    @Override
    public void close() throws IOException {
        List<ProcessHandle> children = driver.descendants().toList();
        try {
            if (address.contains("/session/")) {
                http.send(
                        HttpRequest.newBuilder(URI.create(address))
                                .timeout(PATIENCE)
                                .DELETE()
                                .build(),
                        HttpResponse.BodyHandlers.discarding());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            children.forEach(ProcessHandle::destroy);
            driver.destroy();
        }
    }
}
